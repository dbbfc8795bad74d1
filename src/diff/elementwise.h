#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "diff/tolerance.h"
#include "tensor/dtype.h"

// Compares two arrays of numbers of any dtypes, exactly. The error of an element is |a - b|, its
// relative error is |a - b| / |b|, and it differs if its error exceeds the tolerance. Indices and
// counts are doubles, which are exact up to 2^53.
namespace tensorproto::diff {

// Numbers in the layout that decodeNumbers writes.
struct Numbers {
  const Dtype* dtype = nullptr;
  const char* data = nullptr;
  // Whether small floats are their raw bits instead of float32.
  bool hasBits = false;
};

// The elements of two tensors from the row-major index `start`.
struct ChunkPair {
  Numbers a;
  Numbers b;
  Tolerance tolerance;
  double start = 0;
  uint32_t length = 0;
};

struct ErrorTotals {
  double count = 0;
  // Of the elements that differ. `maxErrorIndex` is that of the first with `maxError`.
  double maxError = 0;
  double maxErrorIndex = 0;
  double maxRelativeError = 0;
  // Of the unequal elements that are within the tolerance.
  double toleratedCount = 0;
  double maxToleratedError = 0;
  // Of all elements whose error is finite.
  double errorSum = 0;
  double infiniteErrorCount = 0;
};

ErrorTotals computeErrorTotals(const ChunkPair& chunk);

// Returns the indices of at most `limit` elements that differ, after the first `skipCount`.
std::vector<double> listDifferingIndices(const ChunkPair& chunk, uint32_t skipCount,
                                         uint32_t limit);

struct RankedError {
  double error;
  double index;

  // Larger errors come first, and equal ones are in index order.
  [[nodiscard]] bool precedes(const RankedError& other) const {
    return error > other.error || (error == other.error && index < other.index);
  }
};

// Adds the elements that differ to `heap`, which retains the first in the order of `precedes`.
// Unused entries have the error -1. `heap[0]` is the last in that order.
void collectLargestErrors(const ChunkPair& chunk, bool isRelative, std::span<RankedError> heap);

// One of the two axes of a plane through a tensor, which is divided into `cellCount` cells.
struct PlaneAxis {
  double size;
  double stride;
  double cellCount;
  // The distance between two cells of this axis in the array of cells.
  double cellStride;
};

struct Plane {
  double origin;
  // `outer` has the larger stride.
  PlaneAxis outer;
  PlaneAxis inner;
};

// The element with the largest error in a cell, among those that differ if there are any.
struct ErrorCell {
  double error;
  double index;
  double isDifferent;
};

// Updates `cells`, which start as zeros, with the elements of `chunk` that are in `plane`.
void poolErrors(const ChunkPair& chunk, const Plane& plane, ErrorCell* cells);

struct ElementPair {
  // The values, with the digits that distinguish them in the wider of the two dtypes.
  std::string a;
  std::string b;
  double error;
  double relativeError;
  bool isDifferent;
};

// `offset` is relative to the chunk.
ElementPair describeElement(const ChunkPair& chunk, uint32_t offset);

}  // namespace tensorproto::diff
