#include "statistics/quantile_sketch.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/error.h"

namespace tensorproto::statistics {
namespace {

constexpr size_t kMaxLevelCount = 64;

Histogram countKeys(std::span<const uint64_t> sortedKeys, uint64_t weight) {
  Histogram histogram(sortedKeys.size());
  size_t size = 0;
  for (size_t start = 0, end = 0; start < sortedKeys.size(); start = end) {
    while (end < sortedKeys.size() && sortedKeys[end] == sortedKeys[start]) ++end;
    histogram[size++] = {.key = sortedKeys[start], .weight = (end - start) * weight};
  }
  histogram.resize(size);
  return histogram;
}

Histogram mergeHistograms(std::span<const WeightedKey> a, std::span<const WeightedKey> b) {
  Histogram merged(a.size() + b.size());
  size_t size = 0;
  while (!a.empty() || !b.empty()) {
    auto& source = b.empty() || (!a.empty() && a[0].key <= b[0].key) ? a : b;
    if (size > 0 && merged[size - 1].key == source[0].key) {
      merged[size - 1].weight += source[0].weight;
    } else {
      merged[size++] = source[0];
    }
    source = source.subspan(1);
  }
  merged.resize(size);
  return merged;
}

}  // namespace

void QuantileSketch::addSorted(std::span<const uint64_t> keys) {
  if (isExact()) {
    addHistogram(countKeys(keys, 1));
    return;
  }
  mergeKeys(levels_[0], keys);
  compactLevels();
}

void QuantileSketch::merge(const QuantileSketch& other) {
  if (other.isExact()) {
    addHistogram(other.exact_);
    return;
  }
  if (isExact()) parities_ = other.parities_;
  levels_.resize(std::max(levels_.size(), other.levels_.size()));
  for (size_t level = 0; level < other.levels_.size(); ++level) {
    mergeKeys(levels_[level], other.levels_[level]);
  }
  overestimate_ += other.overestimate_;
  underestimate_ += other.underestimate_;
  addToLevels(std::exchange(exact_, {}));
}

void QuantileSketch::addHistogram(const Histogram& histogram) {
  if (!isExact()) {
    addToLevels(histogram);
    return;
  }
  exact_ = mergeHistograms(exact_, histogram);
  if (exact_.size() > kMaxExactKeys) addToLevels(std::exchange(exact_, {}));
}

// A key enters one level for each bit of its weight, which adds no error.
void QuantileSketch::addToLevels(const Histogram& histogram) {
  uint64_t usedLevels = 0;
  for (const WeightedKey& entry : histogram) usedLevels |= entry.weight;
  const size_t levelCount = std::bit_width(usedLevels);
  levels_.resize(std::max(levels_.size(), levelCount));
  for (size_t level = 0; level < levelCount; ++level) {
    Keys keys;
    for (const auto& [key, weight] : histogram) {
      if ((weight >> level & 1) != 0) keys.push_back(key);
    }
    mergeKeys(levels_[level], keys);
  }
  compactLevels();
}

void QuantileSketch::compactLevels() {
  for (size_t level = 0; level < std::min(levels_.size(), kMaxLevelCount - 1); ++level) {
    if (levels_[level].size() < kLevelCapacity) continue;
    Keys keys = std::exchange(levels_[level], {});
    if (keys.size() % 2 != 0) levels_[level].push_back(keys.back());
    const uint64_t weight = uint64_t{1} << level;
    const size_t parity = parities_ >> level & 1;
    parities_ ^= weight;
    (parity == 0 ? overestimate_ : underestimate_) += weight;
    const size_t pairCount = keys.size() / 2;
    for (size_t i = 0; i < pairCount; ++i) keys[i] = keys[(2 * i) + parity];
    levels_.resize(std::max(levels_.size(), level + 2));
    mergeKeys(levels_[level + 1], {keys.data(), pairCount});
  }
}

COLD Histogram QuantileSketch::createHistogram() const {
  Histogram histogram = mergeHistograms(exact_, {});
  for (size_t level = 0; level < levels_.size(); ++level) {
    histogram = mergeHistograms(histogram, countKeys(levels_[level], uint64_t{1} << level));
  }
  return histogram;
}

uint64_t QuantileSketch::getRankError() const { return std::max(overestimate_, underestimate_); }

COLD void QuantileSketch::transfer(Archive& archive, uint64_t count) {
  archive.transfer(exact_);
  const size_t levelCount = archive.transferLength(levels_.size(), sizeof(uint64_t));
  archive.require(levelCount <= kMaxLevelCount);
  if (!archive.isValid()) return;
  levels_.resize(levelCount);
  for (Keys& keys : levels_) archive.transfer(keys);
  archive.transfer(parities_);
  archive.transfer(overestimate_);
  archive.transfer(underestimate_);

  uint64_t totalWeight = 0;
  for (const WeightedKey& entry : exact_) totalWeight += std::min(entry.weight, kMaxCount + 1);
  for (size_t level = 0; level < levelCount; ++level) {
    archive.require(levels_[level].size() <= kMaxCount >> level);
    totalWeight += uint64_t{levels_[level].size()} << level;
  }
  archive.require(totalWeight == count && exact_.size() <= (isExact() ? kMaxExactKeys : 0));
}

uint64_t findKeyAtRank(const Histogram& histogram, uint64_t rank) {
  uint64_t cumulativeWeight = 0;
  for (const auto& [key, weight] : histogram) {
    cumulativeWeight += weight;
    if (cumulativeWeight >= rank) return key;
  }
  return histogram.back().key;
}

}  // namespace tensorproto::statistics
