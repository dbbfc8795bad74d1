#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tensorproto::test {

// Builds wire bytes, as in `Wire().varint(1, 5).bytes(2, Wire().fixed32(1, 0))`. It shares no code
// with the core.
class Wire {
 public:
  // Appends a varint without a tag, padded to `minSize` bytes with zero groups.
  Wire& rawVarint(uint64_t value, size_t minSize = 1) {
    for (size_t size = 1; value >= 0x80 || size < minSize; value >>= 7, ++size) {
      bytes_ += static_cast<char>(value | 0x80);
    }
    bytes_ += static_cast<char>(value);
    return *this;
  }
  Wire& rawFixed(uint64_t value, size_t size) {
    for (; size-- > 0; value >>= 8) bytes_ += static_cast<char>(value);
    return *this;
  }
  Wire& raw(std::string_view bytes) {
    bytes_ += bytes;
    return *this;
  }

  Wire& tag(uint64_t number, uint32_t wireType) { return rawVarint(number << 3 | wireType); }
  Wire& varint(uint64_t number, uint64_t value) { return tag(number, 0).rawVarint(value); }
  Wire& fixed64(uint64_t number, uint64_t value) { return tag(number, 1).rawFixed(value, 8); }
  Wire& fixed32(uint64_t number, uint32_t value) { return tag(number, 5).rawFixed(value, 4); }
  Wire& bytes(uint64_t number, std::string_view payload) {
    return tag(number, 2).rawVarint(payload.size()).raw(payload);
  }
  Wire& group(uint64_t number, std::string_view body) {
    return tag(number, 3).raw(body).tag(number, 4);
  }

  const std::string& str() const { return bytes_; }
  operator std::string_view() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace tensorproto::test
