#include "statistics/distribution.h"

#include <algorithm>
#include <limits>

#include "base/error.h"

namespace tensorproto::statistics {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

size_t countEqualKeys(std::span<const uint64_t> sortedKeys, uint64_t key) {
  return std::ranges::equal_range(sortedKeys, key).size();
}

// Two passes avoid the cancellation of a sum of squares.
template <typename OffsetGetter>
void computeDeviations(std::span<const uint64_t> keys, Moments& moments, OffsetGetter getOffset) {
  double offsetSum = 0;
  for (const uint64_t key : keys) offsetSum += getOffset(key);
  const double meanOffset = offsetSum / static_cast<double>(keys.size());
  double squaredSum = 0;
  for (const uint64_t key : keys) {
    const double deviation = getOffset(key) - meanOffset;
    squaredSum += deviation * deviation;
  }
  moments.meanOffset = meanOffset;
  moments.squaredDeviationSum = squaredSum;
}

Moments computeFloatMoments(std::span<const uint64_t> keys) {
  Moments moments{.count = keys.size()};
  if (keys.empty()) return moments;
  for (const uint64_t key : keys) moments.addToSum(decodeFloatKey(key));
  computeDeviations(keys, moments, [](uint64_t key) -> double { return decodeFloatKey(key); });
  return moments;
}

Moments computeInt64Moments(std::span<const uint64_t> sortedKeys) {
  const uint64_t origin = sortedKeys.front();
  Moments moments{.count = sortedKeys.size(), .originKey = origin};
  // The sums of the 32-bit halves of one block are exact as doubles.
  int64_t highSum = 0;
  int64_t lowSum = 0;
  for (const uint64_t key : sortedKeys) {
    highSum += decodeInt64Key(key) >> 32;
    lowSum += static_cast<uint32_t>(key);
  }
  moments.addToSum(static_cast<double>(highSum) * 0x1p32);
  moments.addToSum(static_cast<double>(lowSum));
  if (origin == sortedKeys.back()) return moments;
  computeDeviations(sortedKeys, moments,
                    [origin](uint64_t key) { return static_cast<double>(key - origin); });
  return moments;
}

}  // namespace

void Moments::addToSum(double value) {
  const double total = sum + value;
  const double roundedValue = total - sum;
  sumError += (sum - (total - roundedValue)) + (value - roundedValue);
  sum = total;
}

// The pairwise update of Chan, Golub and LeVeque.
void Moments::merge(const Moments& other) {
  if (other.count == 0) return;
  if (count == 0) originKey = other.originKey;
  const uint64_t origin = std::min(originKey, other.originKey);
  const double mean = meanOffset + static_cast<double>(originKey - origin);
  const double delta = other.meanOffset + static_cast<double>(other.originKey - origin) - mean;
  const double otherFraction =
      static_cast<double>(other.count) / static_cast<double>(count + other.count);
  squaredDeviationSum +=
      other.squaredDeviationSum + (delta * delta * static_cast<double>(count) * otherFraction);
  meanOffset = mean + (delta * otherFraction);
  originKey = origin;
  count += other.count;
  addToSum(other.sum);
  sumError += other.sumError;
}

void Totals::merge(const Totals& other) {
  count += other.count;
  nanCount += other.nanCount;
  zeroCount += other.zeroCount;
  positiveInfinityCount += other.positiveInfinityCount;
  negativeInfinityCount += other.negativeInfinityCount;
  minKey = std::min(minKey, other.minKey);
  maxKey = std::max(maxKey, other.maxKey);
  moments.merge(other.moments);
}

void Distribution::flush() {
  if (block_.empty()) return;
  sortKeys(block_);
  Totals block;
  block.count = block_.size();
  block.minKey = block_.front();
  block.maxKey = block_.back();
  block.zeroCount = countEqualKeys(block_, isFloat() ? encodeFloatKey(0) : encodeInt64Key(0));
  if (isFloat()) {
    const size_t start = countEqualKeys(block_, encodeFloatKey(-kInfinity));
    const size_t end = block_.size() - countEqualKeys(block_, encodeFloatKey(kInfinity));
    block.negativeInfinityCount = start;
    block.positiveInfinityCount = block_.size() - end;
    block.moments = computeFloatMoments({block_.data() + start, end - start});
  } else {
    block.moments = computeInt64Moments(block_);
  }
  totals_.merge(block);
  sketch_.addSorted(block_);
  block_.clear();
}

void Distribution::merge(const Distribution& other) {
  isFloat_ |= other.isFloat_;
  totals_.merge(other.totals_);
  sketch_.merge(other.sketch_);
}

COLD void Distribution::transfer(Archive& archive) {
  archive.transfer(isFloat_);
  archive.transfer(totals_);
  archive.transfer(block_);
  archive.require(totals_.count <= kMaxCount && block_.size() < kBlockSize);
  sketch_.transfer(archive, totals_.count);
}

double Distribution::getRankError() const {
  if (totals_.count == 0) return 0;
  return static_cast<double>(sketch_.getRankError()) / static_cast<double>(totals_.count);
}

}  // namespace tensorproto::statistics
