#include "records/frame.h"

#include <array>

#include "base/buffer.h"
#include "records/crc32c.h"

namespace tensorproto {
namespace {

template <typename T>
void appendNumber(Buffer& buffer, T number) {
  buffer.append({reinterpret_cast<const char*>(&number), sizeof(T)});
}

}  // namespace

bool isValidFrameHeader(const uint8_t* header) {
  // For a small record, computing this CRC would be a third of the work of verifying it.
  static const auto smallLengthCrcs = [] {
    std::array<uint32_t, 128> crcs{};
    for (uint64_t length = 0; uint32_t& crc : crcs) crc = extendCrc(0, length++);
    return crcs;
  }();
  const auto length = load<uint64_t>(header);
  const uint32_t crc =
      length < smallLengthCrcs.size() ? smallLengthCrcs[length] : extendCrc(0, length);
  return maskCrc(crc) == load<uint32_t>(header + 8);
}

uint32_t findFrame(Window& window, uint32_t start) {
  uint32_t position = start;
  for (; window.size() - position >= kFrameHeaderSize; ++position) {
    const uint8_t* header = window.peek(position);
    // No readable record has 4 GiB. This condition also prevents most accidental CRC matches.
    if (load<uint32_t>(header + 4) == 0 && isValidFrameHeader(header)) break;
  }
  return position;
}

void writeFrames(Window& records, std::span<const uint32_t> sizes, Output& output) {
  output.begin(records.size() + (uint64_t{kFrameOverhead} * sizes.size()));
  Buffer pending;
  const auto flushPending = [&] {
    output.write(asBytes(pending.text()));
    pending.truncate(0);
  };
  Range record;
  for (const uint32_t size : sizes) {
    record = {.position = record.end(), .size = size};
    appendNumber(pending, uint64_t{size});
    appendNumber(pending, maskCrc(extendCrc(0, uint64_t{size})));
    if (size <= Window::kCapacity) {
      pending.append(asText(records.view(record)));
    } else {
      flushPending();
      output.write(records.slice(record));
    }
    appendNumber(pending, maskCrc(extendCrc(0, records, record)));
  }
  flushPending();
}

}  // namespace tensorproto
