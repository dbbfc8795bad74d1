#include "tensorproto/statistics.h"

#include <cmath>

#include "api/call.h"
#include "api/shard_records.h"
#include "statistics/describe.h"
#include "tensorproto/dataset.h"

namespace tensorproto {
namespace api {
namespace {

ValueDistribution describeDistribution(Arena& arena, const statistics::Distribution& distribution) {
  const statistics::Totals& totals = distribution.getTotals();
  ValueDistribution result{
      .count = totals.count,
      .nanCount = totals.nanCount,
      .zeroCount = totals.zeroCount,
      .infinityCount = totals.positiveInfinityCount + totals.negativeInfinityCount,
      .rankError = distribution.getRankError()};
  if (totals.moments.count > 0) {
    result.mean = totals.moments.getMean();
    result.standardDeviation = std::sqrt(totals.moments.getVariance());
  }
  const auto figures = describeSketch(arena, distribution);
  if (!figures) return result;
  const auto decodeKey = [&distribution](uint64_t key) -> FeatureNumber {
    if (distribution.isFloat()) return statistics::decodeFloatKey(key);
    return statistics::decodeInt64Key(key);
  };
  result.minimum = decodeKey(totals.minKey);
  result.maximum = decodeKey(totals.maxKey);
  for (size_t i = 0; i < statistics::kPercentiles.size(); ++i) {
    result.percentiles[statistics::kPercentiles[i]] = decodeKey(figures->quantileKeys[i]);
  }
  return result;
}

FeatureStatistics describeFeature(Arena& arena, const statistics::FeatureAccumulator& feature,
                                  uint64_t recordCount) {
  FeatureStatistics result{
      .dtype = getFeatureDtype(feature.kind),
      .missingCount = recordCount - feature.getRecordCounts().getTotals().count,
      .values = describeDistribution(arena, feature.values),
      .valueCounts = describeDistribution(arena, feature.valueCounts),
      .stepCounts = describeDistribution(arena, feature.stepCounts),
      .countError = feature.strings.getCountError()};
  for (size_t i = 0; i < statistics::kImageFormats.size(); ++i) {
    if (feature.imageCounts[i] > 0) {
      result.imageCounts.emplace(statistics::kImageFormats[i], feature.imageCounts[i]);
    }
  }
  const auto top = findTopValues(arena, feature);
  if (!top) return result;
  if (result.countError == 0) result.distinctCount = top->distinctCount;
  for (const statistics::TopValue& entry : top->values) {
    FrequentValue& frequent =
        result.topValues.emplace_back(statistics::decodeInt64Key(entry.key), entry.count);
    if (result.dtype == DataType::kString) frequent.value = std::string(entry.prefix);
  }
  return result;
}

DatasetStatistics describeAccumulator(Arena& arena, statistics::Accumulator& accumulator) {
  DatasetStatistics result{.recordCount = accumulator.getRecordCount()};
  for (const statistics::FeatureAccumulator* feature : listTypedFeatures(arena, accumulator)) {
    auto& features = feature->isFeatureList ? result.featureLists : result.features;
    features.emplace(feature->name, describeFeature(arena, *feature, result.recordCount));
  }
  Buffer serialized;
  accumulator.save(serialized);
  result.serialized.assign_range(std::as_bytes(std::span(serialized.text())));
  return result;
}

}  // namespace
}  // namespace api

using namespace api;

// Each shard has its own accumulator, as in the package, so both give the same result.
Result<DatasetStatistics> Dataset::computeStatistics() const {
  return runCall(options_.limits, [&](Context& context) -> Result<DatasetStatistics> {
    statistics::Accumulator total(context);
    for (const std::filesystem::path& path : shards_) {
      statistics::Accumulator shard(context);
      for (const Result<ShardRecord>& record : readShardRecords({&path, 1}, options_)) {
        if (!record) return std::unexpected(record.error());
        if (!shard.addRecord(record->payload, path.native(), record->location.index)) {
          return std::unexpected(record->location.addTo(context.error));
        }
      }
      shard.flush();
      if (!total.merge(shard)) return takeError(context);
    }
    return describeAccumulator(context.arena, total);
  });
}

Result<DatasetStatistics> mergeStatistics(std::span<const std::vector<std::byte>> parts) {
  return runCall({}, [&](Context& context) -> Result<DatasetStatistics> {
    statistics::Accumulator total(context);
    for (const std::vector<std::byte>& serialized : parts) {
      statistics::Accumulator part(context);
      if (!part.load(toBytes(serialized))) return takeError(context);
      part.flush();
      if (!total.merge(part)) return takeError(context);
    }
    return describeAccumulator(context.arena, total);
  });
}

}  // namespace tensorproto
