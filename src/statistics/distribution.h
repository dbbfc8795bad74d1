#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "statistics/archive.h"
#include "statistics/quantile_sketch.h"
#include "statistics/sort_keys.h"

namespace tensorproto::statistics {

// The mean and variance of finite values.
struct Moments {
  uint64_t count = 0;
  // A compensated sum, so that cancellation does not lose the small values.
  double sum = 0;
  double sumError = 0;
  // `meanOffset` is relative to this key, because a double cannot hold every int64. It is 0 for
  // floats.
  uint64_t originKey = 0;
  double meanOffset = 0;
  double squaredDeviationSum = 0;

  void addToSum(double value);
  void merge(const Moments& other);

  // These require a `count` above 0.
  [[nodiscard]] double getMean() const { return (sum + sumError) / static_cast<double>(count); }
  [[nodiscard]] double getVariance() const {
    return squaredDeviationSum / static_cast<double>(count);
  }
};

struct Totals {
  // `count` includes the infinities, and not NaN.
  uint64_t count = 0;
  uint64_t nanCount = 0;
  uint64_t zeroCount = 0;
  uint64_t positiveInfinityCount = 0;
  uint64_t negativeInfinityCount = 0;
  uint64_t minKey = UINT64_MAX;
  uint64_t maxKey = 0;
  Moments moments;

  void merge(const Totals& other);
};

// Summarizes int64 or float values. They are processed in blocks of a fixed size, so the result
// does not depend on how the input is divided among calls.
class Distribution {
 public:
  void setFloat() { isFloat_ = 1; }
  [[nodiscard]] bool isFloat() const { return isFloat_ != 0; }

  void addInt64(int64_t value) { addKey(encodeInt64Key(value)); }
  void addFloat(float value) {
    if (std::isnan(value)) {
      ++totals_.nanCount;
    } else {
      addKey(encodeFloatKey(value));
    }
  }

  // Processes an incomplete block. The getters and the argument of merge() require it.
  void flush();
  void merge(const Distribution& other);
  void transfer(Archive& archive);

  [[nodiscard]] const Totals& getTotals() const { return totals_; }
  [[nodiscard]] const QuantileSketch& getSketch() const { return sketch_; }
  // The error bound of the quantiles, as a fraction of the values.
  [[nodiscard]] double getRankError() const;

 private:
  static constexpr size_t kBlockSize = QuantileSketch::kLevelCapacity;

  void addKey(uint64_t key) {
    block_.push_back(key);
    if (block_.size() == kBlockSize) flush();
  }

  uint64_t isFloat_ = 0;
  Totals totals_;
  QuantileSketch sketch_;
  Keys block_;
};

}  // namespace tensorproto::statistics
