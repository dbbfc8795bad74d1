#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "statistics/accumulator.h"

namespace tensorproto::statistics {

struct Shift {
  // The feature in the first dataset.
  const FeatureAccumulator* feature = nullptr;
  // "missingRate", "nanRate", "values", "lengths", "valueCounts" or "stepCounts".
  std::string_view statistic;
  // From 0 to 1, less the error of the sketches.
  double distance = 0;
};

// Returns the distances of at least `threshold` that sampling does not explain, for the features
// that have one kind in both datasets. Both must be flushed. `b` gets the features that it lacks.
std::vector<Shift> findShifts(const Accumulator& a, Accumulator& b, double threshold);

}  // namespace tensorproto::statistics
