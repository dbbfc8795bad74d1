#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/arena.h"
#include "statistics/accumulator.h"

// The reported figures that derive from the sketches. Results are allocated in the arena.
namespace tensorproto::statistics {

inline constexpr std::array<uint8_t, 9> kPercentiles = {1, 5, 10, 25, 50, 75, 90, 95, 99};

struct SketchFigures {
  // The key at each of kPercentiles.
  std::array<uint64_t, kPercentiles.size()> quantileKeys{};
  // The finite values, in bins of equal width. There is no bin if there is no such value.
  double binStart = 0;
  double binEnd = 0;
  std::span<uint64_t> binCounts;
};

// Returns nullopt if `distribution` has no value.
std::optional<SketchFigures> describeSketch(Arena& arena, const Distribution& distribution);

struct TopValue {
  uint64_t count = 0;
  // The start of a string, or the key of an integer. For a string, `key` is its hash.
  std::string_view prefix = {};
  uint64_t key = 0;
  uint32_t length = 0;
};

struct TopValues {
  // The most frequent first.
  std::span<const TopValue> values;
  // It is exact only if the count error is 0.
  size_t distinctCount = 0;
};

// Returns nullopt for floats, and for integers that are no longer counted exactly.
std::optional<TopValues> findTopValues(Arena& arena, const FeatureAccumulator& feature);

// Returns the features that have a kind, by name. A feature precedes a feature list of its name.
std::span<const FeatureAccumulator*> listTypedFeatures(Arena& arena,
                                                       const Accumulator& accumulator);

}  // namespace tensorproto::statistics
