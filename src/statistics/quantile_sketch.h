#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "statistics/archive.h"
#include "statistics/sort_keys.h"

namespace tensorproto::statistics {

struct WeightedKey {
  uint64_t key = 0;
  uint64_t weight = 0;
};

// Distinct keys, in ascending order.
using Histogram = std::vector<WeightedKey>;

// A deterministic, mergeable summary of the ranks of keys. It is an exact histogram up to
// kMaxExactKeys distinct keys. Beyond that it is a hierarchy of compactors: a key in level `h`
// stands for 2^h values, and a full level passes every second key to the next one.
class QuantileSketch {
 public:
  static constexpr size_t kMaxExactKeys = 2048;
  static constexpr size_t kLevelCapacity = 1024;

  void addSorted(std::span<const uint64_t> keys);
  void merge(const QuantileSketch& other);
  // `count` is the number of keys that were added.
  void transfer(Archive& archive, uint64_t count);

  [[nodiscard]] bool isExact() const { return levels_.empty(); }
  // The total weight is the number of keys that were added.
  [[nodiscard]] Histogram createHistogram() const;
  // The maximum difference between a cumulative weight of the histogram and the true rank.
  [[nodiscard]] uint64_t getRankError() const;

 private:
  void addHistogram(const Histogram& histogram);
  void addToLevels(const Histogram& histogram);
  void compactLevels();

  Histogram exact_;
  std::vector<Keys> levels_;
  // Bit `h` is the index of the first key that the next compaction of level `h` keeps.
  uint64_t parities_ = 0;
  // Compactions of parity 0 can only raise a rank, and those of parity 1 can only lower it.
  uint64_t overestimate_ = 0;
  uint64_t underestimate_ = 0;
};

// Returns the smallest key whose cumulative weight is at least `rank`. `histogram` must have a key.
uint64_t findKeyAtRank(const Histogram& histogram, uint64_t rank);

}  // namespace tensorproto::statistics
