#include "records/snappy.h"

#include <algorithm>
#include <array>

#include "records/frame.h"
#include "wire/varint.h"

namespace tensorproto {
namespace {

// The densest element yields 64 bytes from 3.
constexpr uint64_t kMaxExpansion = 22;
// TensorFlow's blocks hold 256 KiB by default, or one larger record. Blocks up to this size are
// accepted with any `maxMessageBytes`, since they may hold many records.
constexpr uint64_t kMinBlockLimit = 16 << 20;

// A literal, or a copy of earlier output.
struct Element {
  uint32_t tagSize;
  uint64_t outputSize;
  // The backward distance of a copy. A literal has none; its bytes follow the tag.
  std::optional<uint32_t> distance;

  [[nodiscard]] uint64_t inputSize() const { return tagSize + (distance ? 0 : outputSize); }
};

[[gnu::always_inline]] inline Element parseElement(const uint8_t* tag) {
  const uint32_t field = *tag >> 2;
  const auto operand = load<uint32_t>(tag + 1);
  switch (*tag & 3) {
    case 0: {
      const uint32_t lengthSize = std::max(field, 59U) - 59;
      const uint64_t mask = (uint64_t{1} << (8 * lengthSize)) - 1;
      return {1 + lengthSize, (lengthSize == 0 ? field : operand & mask) + 1, std::nullopt};
    }
    case 1:
      return {2, (field & 7) + 4, (field >> 3 << 8) | (operand & 0xff)};
    case 2:
      return {3, field + 1, operand & 0xffff};
    default:
      return {5, field + 1, operand};
  }
}

// Reads the varint that starts Snappy data, and advances `position`, possibly past the window.
std::optional<uint32_t> readDecompressedSize(Window& window, uint32_t& position) {
  const uint8_t* start = window.peek(position);
  uint64_t size = 0;
  const uint8_t* end = readVarint(start, size, 5);
  if (end == nullptr || size > UINT32_MAX) return std::nullopt;
  position += end - start;
  return size;
}

// The upper bound is that of the reference compressor.
bool areSizesConsistent(uint64_t compressedSize, uint64_t decompressedSize) {
  return decompressedSize < kMaxExpansion * compressedSize &&
         compressedSize <= 32 + decompressedSize + (decompressedSize / 6);
}

uint32_t readCompressedSize(Window& window) {
  return std::byteswap(load<uint32_t>(window.peek(0)));
}

}  // namespace

std::optional<uint64_t> readSnappyBlockSize(Context& context, Window& window) {
  if (window.size() <= kSnappyPrefixSize) return kSnappyPrefixSize + 1;
  const uint32_t compressedSize = readCompressedSize(window);
  uint32_t position = kSnappyPrefixSize;
  const std::optional size = readDecompressedSize(window, position);
  if (position > window.size()) return position;
  if (!size || !areSizesConsistent(compressedSize, *size)) {
    context.fail(kCorruptFile, {"corrupt Snappy block: compressed size ", compressedSize,
                                " is inconsistent with its decompressed size"});
    return std::nullopt;
  }
  if (*size > std::max(context.limits.maxMessageBytes, kMinBlockLimit)) {
    context.failTooLarge(*size);
    return std::nullopt;
  }
  return uint64_t{kSnappyPrefixSize} + compressedSize;
}

std::optional<uint32_t> validateSnappyData(Window& window, Range range) {
  uint32_t position = range.position;
  const std::optional expectedSize = readDecompressedSize(window, position);
  uint64_t size = 0;
  while (position < range.end()) {
    const Element element = parseElement(window.peek(position));
    if (element.inputSize() > range.end() - position) return std::nullopt;
    if (element.distance && (*element.distance == 0 || *element.distance > size)) {
      return std::nullopt;
    }
    position += element.inputSize();
    size += element.outputSize;
  }
  return position == range.end() && expectedSize == size ? expectedSize : std::nullopt;
}

bool startsWithSnappyRecords(Window& window) {
  if (window.size() <= kSnappyPrefixSize) return false;
  uint32_t position = kSnappyPrefixSize;
  const std::optional blockSize = readDecompressedSize(window, position);
  if (!blockSize || !areSizesConsistent(readCompressedSize(window), *blockSize)) return false;

  // Only the header is expanded, so the first block may be longer than `window`.
  std::array<uint8_t, kFrameHeaderSize> header{};
  for (uint32_t size = 0; size < header.size();) {
    if (position >= window.size()) return false;
    const Element element = parseElement(window.peek(position));
    position += element.tagSize;
    for (uint64_t i = 0; i < element.outputSize && size < header.size(); ++i, ++size) {
      if (element.distance ? *element.distance - 1 >= size : position >= window.size()) {
        return false;
      }
      header[size] = element.distance ? header[size - *element.distance] : *window.peek(position++);
    }
  }
  return isValidFrameHeader(header.data());
}

}  // namespace tensorproto
