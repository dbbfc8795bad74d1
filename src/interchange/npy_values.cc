#include "interchange/npy_values.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/buffer.h"
#include "base/utf8.h"
#include "wire/varint.h"

namespace tensorproto {
namespace {

constexpr size_t kOutputChunkSize = size_t{64} << 10;

// Iterates over the elements in row-major order, regardless of their storage order.
class ElementReader {
 public:
  ElementReader(const NpyHeader& header, const uint8_t* first)
      : first_(first), itemSize_(static_cast<size_t>(header.itemSize)) {
    if (!header.isColumnMajor) {
      axes_.push_back(
          {.size = static_cast<size_t>(header.tensor.elementCount), .stride = itemSize_});
      return;
    }
    size_t stride = itemSize_;
    for (const int64_t size : header.tensor.shape) {
      if (size > 1) axes_.push_back({.size = static_cast<size_t>(size), .stride = stride});
      stride *= static_cast<size_t>(size);
    }
    std::ranges::reverse(axes_);
  }

  Bytes readNext() {
    const Bytes element(first_ + offset_, itemSize_);
    for (Axis& axis : axes_) {
      offset_ += axis.stride;
      if (++axis.index < axis.size) break;
      offset_ -= axis.stride * axis.size;
      axis.index = 0;
    }
    return element;
  }

 private:
  struct Axis {
    size_t size;
    size_t stride;
    size_t index = 0;
  };

  const uint8_t* first_;
  size_t itemSize_;
  size_t offset_ = 0;
  // The axis whose index changes fastest comes first.
  std::vector<Axis> axes_;
};

void swapBytes(std::span<uint8_t> values, size_t width) {
  for (size_t offset = 0; offset < values.size(); offset += width) {
    std::ranges::reverse(values.subspan(offset, width));
  }
}

void writeNumbers(const NpyHeader& header, ElementReader& elements, Output& out) {
  out.begin(header.tensor.elementCount * header.itemSize);
  Buffer chunk;
  for (uint64_t remaining = header.tensor.elementCount; remaining > 0; --remaining) {
    chunk.append(asText(elements.readNext()));
    if (chunk.size() < kOutputChunkSize && remaining > 1) continue;
    out.write(asBytes(chunk.text()));
    chunk.truncate(0);
  }
}

Bytes trimPadding(Bytes element, size_t unitSize) {
  size_t size = element.size();
  while (size > 0 && element[size - 1] == 0) --size;
  return element.first((size + unitSize - 1) / unitSize * unitSize);
}

bool appendUtf32(Context& context, Bytes text, uint64_t index, Buffer& out) {
  for (size_t offset = 0; offset < text.size(); offset += 4) {
    const auto codePoint = load<uint32_t>(&text[offset]);
    if (codePoint > 0x10ffff || (codePoint >= 0xd800 && codePoint <= 0xdfff)) {
      return context.fail(kInvalidUtf8,
                          {"string ", index, " of the .npy file is not valid UTF-32"});
    }
    out.advanceTo(encodeUtf8(out.reserve(4), codePoint));
  }
  return true;
}

bool writeStrings(Context& context, const NpyHeader& header, ElementReader& elements, Output& out) {
  Buffer lengths;
  Buffer strings;
  for (uint64_t i = 0; i < header.tensor.elementCount; ++i) {
    const size_t start = strings.size();
    const Bytes element = trimPadding(elements.readNext(), header.isUtf32 ? 4 : 1);
    if (header.isUtf32) {
      TRY(appendUtf32(context, element, i, strings));
    } else {
      strings.append(asText(element));
    }
    std::array<uint8_t, kMaxVarintSize> length{};
    lengths.append(asText({length.data(), writeVarint(length.data(), strings.size() - start)}));
  }
  out.begin(uint64_t{lengths.size()} + strings.size());
  out.write(asBytes(lengths.text()));
  out.write(asBytes(strings.text()));
  return true;
}

bool checkSize(Context& context, const NpyHeader& header, uint32_t stored) {
  const TensorHeader& tensor = header.tensor;
  if (static_cast<double>(tensor.elementCount) * static_cast<double>(header.itemSize) > stored) {
    return context.fail(kTruncated, {"the .npy file is truncated: expected the values of ",
                                     tensor.text(), ", got ", formatCount(stored, "byte")});
  }
  const uint64_t trailingSize = stored - (tensor.elementCount * header.itemSize);
  if (trailingSize > 0) {
    return context.fail(kCorruptFile,
                        {"the .npy file has ", formatCount(trailingSize, "byte"), " after ",
                         tensor.text(), "; were several arrays saved into it?"});
  }
  return checkTensorSize(context, tensor, header.itemSize);
}

}  // namespace

bool readNpyValues(Context& context, const NpyHeader& header, Output& out) {
  const Range stored{.position = header.size, .size = context.input->size() - header.size};
  TRY(checkSize(context, header, stored.size));
  const Dtype& dtype = *header.tensor.dtype;
  if (stored.size == 0 || (dtype.isNumeric() && !header.isBigEndian && !header.isColumnMajor)) {
    out.begin(stored.size);
    out.copyInput(stored);
    return true;
  }
  const std::span values(context.arena.allocate(stored.size), stored.size);
  context.input->read(stored, values.data());
  const size_t unitSize = header.isUtf32 ? 4 : dtype.width();
  if (header.isBigEndian && unitSize > 1) swapBytes(values, unitSize);
  ElementReader elements(header, values.data());
  if (!dtype.isNumeric()) return writeStrings(context, header, elements, out);
  writeNumbers(header, elements, out);
  return true;
}

}  // namespace tensorproto
