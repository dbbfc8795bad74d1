#pragma once

#include <cstdint>
#include <span>
#include <vector>

// A slice is a box in the index space of its variable, with its elements in row-major order.
namespace tensorproto::checkpoint {

// One dimension of a validated slice.
struct SliceAxis {
  uint64_t start = 0;
  uint64_t length = 0;
  uint64_t variableLength = 0;

  [[nodiscard]] uint64_t end() const { return start + length; }
};

// Consecutive elements of a slice that are also consecutive in the variable.
struct ScatterRun {
  // The row-major index of the first element in the variable.
  uint64_t targetIndex = 0;
  uint64_t count = 0;
};

// The number of elements in each complete run of a slice.
uint64_t computeRunLength(std::span<const SliceAxis> axes);

// The runs that `count` elements of a slice form, from its element `firstIndex`, in stored order.
std::vector<ScatterRun> listScatterRuns(std::span<const SliceAxis> axes, uint64_t firstIndex,
                                        uint64_t count);

// Whether two slices share an element. `axes` has `rank` elements for each slice.
bool hasOverlappingSlices(std::span<const SliceAxis> axes, size_t rank);

}  // namespace tensorproto::checkpoint
