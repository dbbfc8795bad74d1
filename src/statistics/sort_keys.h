#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

// A key is an unsigned integer that has the same order as the int64 or float that it encodes.
namespace tensorproto::statistics {

using Keys = std::vector<uint64_t>;

inline constexpr uint64_t kInt64SignBit = uint64_t{1} << 63;
inline constexpr uint32_t kFloatSignBit = uint32_t{1} << 31;

constexpr uint64_t encodeInt64Key(int64_t value) {
  return static_cast<uint64_t>(value) ^ kInt64SignBit;
}

constexpr int64_t decodeInt64Key(uint64_t key) { return static_cast<int64_t>(key ^ kInt64SignBit); }

// `value` must not be NaN. Both zeros have one key.
constexpr uint64_t encodeFloatKey(float value) {
  const auto bits = std::bit_cast<int32_t>(value + 0.0F);
  return static_cast<uint32_t>(bits ^ (bits >> 31 & INT32_MAX)) ^ kFloatSignBit;
}

constexpr float decodeFloatKey(uint64_t key) {
  const auto bits = static_cast<int32_t>(static_cast<uint32_t>(key) ^ kFloatSignBit);
  return std::bit_cast<float>(bits ^ (bits >> 31 & INT32_MAX));
}

// A radix sort, whose time depends on the number of bytes in which the keys differ.
void sortKeys(std::span<uint64_t> keys);

// Merges the sorted `other` into the sorted `keys`.
void mergeKeys(Keys& keys, std::span<const uint64_t> other);

}  // namespace tensorproto::statistics
