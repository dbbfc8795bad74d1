#include "statistics/sort_keys.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

namespace tensorproto::statistics {

void sortKeys(std::span<uint64_t> keys) {
  uint64_t min = UINT64_MAX;
  uint64_t max = 0;
  for (const uint64_t key : keys) {
    min = std::min(min, key);
    max = std::max(max, key);
  }
  if (min >= max) return;
  const auto scratch = std::make_unique_for_overwrite<uint64_t[]>(keys.size());
  std::span<uint64_t> from = keys;
  std::span<uint64_t> to(scratch.get(), keys.size());
  const int bitCount = std::bit_width(max - min);
  for (int shift = 0; shift < bitCount; shift += 8) {
    std::array<uint32_t, 256> offsets{};
    for (const uint64_t key : from) ++offsets[(key - min) >> shift & 0xff];
    for (uint32_t total = 0; uint32_t& offset : offsets) total += std::exchange(offset, total);
    for (const uint64_t key : from) to[offsets[(key - min) >> shift & 0xff]++] = key;
    std::swap(from, to);
  }
  if (from.data() != keys.data()) std::ranges::copy(from, keys.begin());
}

void mergeKeys(Keys& keys, std::span<const uint64_t> other) {
  size_t count = keys.size();
  size_t otherCount = other.size();
  keys.resize(count + otherCount);
  // The comparison is unpredictable, so it selects and does not branch.
  while (count > 0 && otherCount > 0) {
    const uint64_t key = keys[count - 1];
    const uint64_t otherKey = other[otherCount - 1];
    keys[count + otherCount - 1] = std::max(key, otherKey);
    count -= static_cast<size_t>(key > otherKey);
    otherCount -= static_cast<size_t>(key <= otherKey);
  }
  std::ranges::copy(other.first(otherCount), keys.begin());
}

}  // namespace tensorproto::statistics
