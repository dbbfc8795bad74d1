#include "statistics/describe.h"

#include <algorithm>
#include <cmath>

#include "base/sort.h"

namespace tensorproto::statistics {
namespace {

constexpr size_t kMaxTopValueCount = 20;
constexpr size_t kMaxBinCount = 20;

void countBins(Arena& arena, const Distribution& distribution, const Histogram& histogram,
               SketchFigures& figures) {
  const auto decodeKey = [isFloat = distribution.isFloat()](uint64_t key) {
    return isFloat ? decodeFloatKey(key) : static_cast<double>(decodeInt64Key(key));
  };
  double low = INFINITY;
  double high = -INFINITY;
  const auto extendRange = [&](uint64_t key) {
    const double value = decodeKey(key);
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  };
  extendRange(distribution.getTotals().minKey);
  extendRange(distribution.getTotals().maxKey);
  for (const WeightedKey& entry : histogram) extendRange(entry.key);
  if (low > high) return;

  const bool hasUnitBins = low == high || (!distribution.isFloat() && high - low < kMaxBinCount);
  const size_t binCount = hasUnitBins ? static_cast<size_t>(high - low) + 1 : kMaxBinCount;
  const double width = hasUnitBins ? 1 : (high - low) / kMaxBinCount;
  figures.binStart = low;
  figures.binEnd = hasUnitBins ? high + 1 : high;
  figures.binCounts = arena.makeArray<uint64_t>(binCount);
  for (const auto& [key, weight] : histogram) {
    const double offset = decodeKey(key) - low;
    if (!std::isfinite(offset)) continue;
    figures.binCounts[std::min(static_cast<size_t>(offset / width), binCount - 1)] += weight;
  }
}

// Ties are ordered by value, so that the order of the records does not matter.
int compareTopValues(const TopValue& a, const TopValue& b) {
  if (a.count != b.count) return a.count > b.count ? -1 : 1;
  if (a.prefix != b.prefix) return a.prefix.compare(b.prefix);
  return a.key < b.key ? -1 : static_cast<int>(a.key > b.key);
}

int compareFeatureNames(const FeatureAccumulator* a, const FeatureAccumulator* b) {
  const int order = a->name.compare(b->name);
  return order != 0 ? order : int{a->isFeatureList} - int{b->isFeatureList};
}

}  // namespace

std::optional<SketchFigures> describeSketch(Arena& arena, const Distribution& distribution) {
  const Histogram histogram = distribution.getSketch().createHistogram();
  if (histogram.empty()) return std::nullopt;
  SketchFigures figures;
  for (size_t i = 0; i < kPercentiles.size(); ++i) {
    const uint64_t rank = ((distribution.getTotals().count * kPercentiles[i]) + 99) / 100;
    figures.quantileKeys[i] = findKeyAtRank(histogram, rank);
  }
  countBins(arena, distribution, histogram, figures);
  return figures;
}

std::optional<TopValues> findTopValues(Arena& arena, const FeatureAccumulator& feature) {
  std::vector<TopValue> values;
  if (feature.kind == dataset::FeatureKind::kBytes) {
    for (const auto& entry : feature.strings.getEntries()) {
      values.push_back({.count = entry.count,
                        .prefix = feature.strings.getPrefix(entry),
                        .key = entry.hash,
                        .length = entry.length});
    }
  } else {
    const QuantileSketch& sketch = feature.values.getSketch();
    if (feature.values.isFloat() || !sketch.isExact()) return std::nullopt;
    for (const auto& [key, weight] : sketch.createHistogram()) {
      values.push_back({.count = weight, .key = key});
    }
  }
  sortBy<compareTopValues>(std::span(values));
  const std::span top = arena.makeArray<TopValue>(std::min(values.size(), kMaxTopValueCount));
  std::copy_n(values.begin(), top.size(), top.begin());
  return TopValues{.values = top, .distinctCount = values.size()};
}

std::span<const FeatureAccumulator*> listTypedFeatures(Arena& arena,
                                                       const Accumulator& accumulator) {
  const std::span features =
      arena.makeArray<const FeatureAccumulator*>(accumulator.getFeatures().size());
  size_t count = 0;
  for (const auto& feature : accumulator.getFeatures()) {
    if (feature->kind != dataset::FeatureKind::kNone) features[count++] = feature.get();
  }
  sortBy<compareFeatureNames>(features.first(count));
  return features.first(count);
}

}  // namespace tensorproto::statistics
