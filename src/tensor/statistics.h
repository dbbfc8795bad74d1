#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "base/context.h"
#include "tensor/dtype.h"

// Statistics of numbers in the layout that decodeNumbers writes, so with small floats as float32.
// A complex number counts by its magnitude.
namespace tensorproto {

// The running totals of one tensor, which the caller holds between calls. Counts are doubles, as
// they are exact up to 2^53.
struct StatisticsState {
  double finiteCount = 0;
  double nanCount = 0;
  double positiveInfinityCount = 0;
  double negativeInfinityCount = 0;
  double zeroCount = 0;
  // The range of the finite values.
  double minimum = std::numeric_limits<double>::infinity();
  double maximum = -std::numeric_limits<double>::infinity();
  // The exact range of a 64-bit integer dtype. For uint64, the top bit of each is inverted.
  int64_t minimumInteger = INT64_MAX;
  int64_t maximumInteger = INT64_MIN;
  // A power of two that multiplies each value in the two sums, and keeps them finite.
  double scale = 1;
  double sum = 0;
  double squaredDeviationSum = 0;

  // Both are of the finite values. The deviation is that of a population.
  [[nodiscard]] double computeMean() const;
  [[nodiscard]] double computeStandardDeviation() const;
};

static_assert(std::is_trivially_copyable_v<StatisticsState>);

void accumulateStatistics(Context& context, const Dtype& dtype, Slice numbers,
                          StatisticsState& state);

}  // namespace tensorproto
