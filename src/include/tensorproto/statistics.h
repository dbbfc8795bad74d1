#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "tensorproto/data_type.h"
#include "tensorproto/result.h"

namespace tensorproto {

// A value of a float32 feature, or any integer.
using FeatureNumber = std::variant<int64_t, float>;

// NaN is left out of every member but `nanCount`. docs/dataset-statistics.md has the error bounds.
struct ValueDistribution {
  uint64_t count = 0;
  uint64_t nanCount = 0;
  uint64_t zeroCount = 0;
  uint64_t infinityCount = 0;
  std::optional<FeatureNumber> minimum = {};
  std::optional<FeatureNumber> maximum = {};
  // These two describe the finite values.
  std::optional<double> mean = {};
  std::optional<double> standardDeviation = {};
  // The quantiles at 1, 5, 10, 25, 50, 75, 90, 95 and 99 percent.
  std::map<int, FeatureNumber> percentiles = {};
  // The maximum rank error of `percentiles`, as a fraction of the values. It is 0 if they are
  // exact.
  double rankError = 0;
};

struct FrequentValue {
  // A string is truncated to 128 bytes.
  std::variant<int64_t, std::string> value;
  uint64_t count = 0;
};

struct FeatureStatistics {
  DataType dtype = DataType::kInvalid;
  // The number of records that lack the feature. An empty list is not missing.
  uint64_t missingCount = 0;
  // The numbers, or the sizes of the strings in bytes.
  ValueDistribution values = {};
  // The number of values in each record that has the feature, or in each step of a feature list.
  ValueDistribution valueCounts = {};
  // The number of steps in each record that has the feature list.
  ValueDistribution stepCounts = {};
  // Up to 20 strings or integers, the most frequent first. A count is at most `countError` too low.
  std::vector<FrequentValue> topValues = {};
  uint64_t countError = 0;
  // Set for at most 2048 distinct strings or integers.
  std::optional<uint64_t> distinctCount = {};
  // The number of strings that have the signature of each image format, such as "png".
  std::map<std::string, uint64_t, std::less<>> imageCounts = {};
};

struct DatasetStatistics {
  uint64_t recordCount = 0;
  std::map<std::string, FeatureStatistics, std::less<>> features = {};
  std::map<std::string, FeatureStatistics, std::less<>> featureLists = {};
  // The format that mergeStatistics() and `tensorproto stats --merge` read.
  std::vector<std::byte> serialized = {};
};

// Returns the statistics of the records of all `parts`, each of which is a `serialized`.
[[nodiscard]] Result<DatasetStatistics> mergeStatistics(
    std::span<const std::vector<std::byte>> parts);

}  // namespace tensorproto
