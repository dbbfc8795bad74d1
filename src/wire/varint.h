#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tensorproto {

inline constexpr size_t kMaxVarintSize = 10;
inline constexpr size_t kMaxVarint32Size = 5;

// Reads without a bounds check, so `from` must be padded. Returns the end of the varint, or null if
// it exceeds `maxSize` bytes.
inline const uint8_t* readVarint(const uint8_t* from, uint64_t& value,
                                 size_t maxSize = kMaxVarintSize) {
  value = *from;
  if (value < 0x80) [[likely]] {
    return from + 1;
  }
  value &= 0x7f;
#pragma clang loop unroll(disable)
  for (size_t i = 1; i < maxSize; ++i) {
    value |= uint64_t{from[i] & 0x7fU} << (7 * i);
    if (from[i] < 0x80) return from + i + 1;
  }
  return nullptr;
}

inline size_t getVarintSize(uint64_t value) { return ((std::bit_width(value | 1) * 9) + 64) / 64; }

inline uint8_t* writeVarint(uint8_t* to, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<uint8_t>(value | 0x80);
  *to = static_cast<uint8_t>(value);
  return to + 1;
}

// For a 32-bit field, `value` is sign-extended.
inline uint64_t zigzag(uint64_t value) { return value << 1 ^ (0 - (value >> 63)); }

template <typename Unsigned>
Unsigned unzigzag(Unsigned value) {
  return value >> 1 ^ (0 - (value & 1));
}

}  // namespace tensorproto
