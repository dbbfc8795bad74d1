#include "checkpoint/slice_key.h"

#include <algorithm>
#include <bit>

namespace tensorproto::checkpoint {
namespace {

// Appends the byte count, and then the value in big-endian order.
void appendUnsigned(std::string& key, uint64_t value) {
  const int size = (std::bit_width(value) + 7) / 8;
  key += static_cast<char>(size);
  for (int i = size; i-- > 0;) key += static_cast<char>(value >> (8 * i));
}

// Appends big-endian two's complement, with one leading bit inverted for each byte.
void appendSigned(std::string& key, int64_t value) {
  const int size = (std::bit_width(static_cast<uint64_t>(value < 0 ? ~value : value)) / 7) + 1;
  for (int i = 0; i < size; ++i) {
    const int invertedBits = std::clamp(size - (8 * i), 0, 8);
    key +=
        static_cast<char>((value >> std::min(8 * (size - 1 - i), 63)) ^ (0xff00 >> invertedBits));
  }
}

// The bytes 00 01 terminate a string, so 00 is escaped as 00 FF, and FF as FF 00.
void appendString(std::string& key, std::string_view text) {
  for (const char c : text) {
    key += c;
    if (c == '\0' || c == '\xff') key += static_cast<char>(~c);
  }
  key += '\0';
  key += '\1';
}

}  // namespace

std::string encodeSliceKeyPrefix(std::string_view variableName) {
  std::string key;
  appendUnsigned(key, 0);
  appendString(key, variableName);
  return key;
}

std::string encodeSliceKeySuffix(std::span<const Extent> extents) {
  std::string key;
  appendUnsigned(key, extents.size());
  for (const Extent& extent : extents) {
    appendSigned(key, extent.start);
    appendSigned(key, extent.length);
  }
  return key;
}

}  // namespace tensorproto::checkpoint
