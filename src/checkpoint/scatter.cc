#include "checkpoint/scatter.h"

#include <algorithm>
#include <compare>
#include <ranges>

#include "base/sort.h"

namespace tensorproto::checkpoint {
namespace {

struct SweepItem {
  // The start of the slice in the dimension that is swept.
  uint64_t start;
  std::span<const SliceAxis> axes;
};

std::strong_ordering compareSweepItems(const SweepItem& a, const SweepItem& b) {
  return a.start <=> b.start;
}

// Sorts `items` by their start in `dimension`, and returns the number of distinct starts.
size_t sortByDimension(std::span<SweepItem> items, size_t dimension) {
  for (SweepItem& item : items) item.start = item.axes[dimension].start;
  sortBy<compareSweepItems>(items);
  size_t distinctCount = 1;
  for (size_t i = 1; i < items.size(); ++i) {
    if (items[i].start != items[i - 1].start) ++distinctCount;
  }
  return distinctCount;
}

bool haveCommonIndex(const SliceAxis& a, const SliceAxis& b) {
  return a.start < b.end() && b.start < a.end();
}

}  // namespace

uint64_t computeRunLength(std::span<const SliceAxis> axes) {
  uint64_t runLength = 1;
  for (const SliceAxis& axis : axes | std::views::reverse) {
    runLength *= axis.length;
    if (axis.length != axis.variableLength) break;
  }
  return runLength;
}

std::vector<ScatterRun> listScatterRuns(std::span<const SliceAxis> axes, uint64_t firstIndex,
                                        uint64_t count) {
  const uint64_t runLength = computeRunLength(axes);
  std::vector<ScatterRun> runs;
  for (uint64_t index = firstIndex; index < firstIndex + count; index += runs.back().count) {
    uint64_t targetIndex = 0;
    uint64_t quotient = index;
    uint64_t stride = 1;
    for (const SliceAxis& axis : axes | std::views::reverse) {
      targetIndex += (axis.start + (quotient % axis.length)) * stride;
      quotient /= axis.length;
      stride *= axis.variableLength;
    }
    runs.push_back(
        {.targetIndex = targetIndex,
         .count = std::min(runLength - (index % runLength), firstIndex + count - index)});
  }
  return runs;
}

// Sweeps along the dimension with the most distinct starts, and compares only the slices that
// intersect in that dimension.
bool hasOverlappingSlices(std::span<const SliceAxis> axes, size_t rank) {
  std::vector<SweepItem> items;
  for (; !axes.empty(); axes = axes.subspan(rank)) {
    const std::span slice = axes.first(rank);
    if (!std::ranges::contains(slice, 0U, &SliceAxis::length)) {
      items.push_back({.start = 0, .axes = slice});
    }
  }
  if (items.size() < 2) return false;
  size_t sweptDimension = 0;
  for (size_t dimension = 0, maxCount = 0; dimension < rank; ++dimension) {
    const size_t distinctCount = sortByDimension(items, dimension);
    if (distinctCount > maxCount) sweptDimension = dimension;
    maxCount = std::max(maxCount, distinctCount);
  }
  sortByDimension(items, sweptDimension);
  for (size_t i = 0; i < items.size(); ++i) {
    const uint64_t end = items[i].axes[sweptDimension].end();
    for (size_t j = i + 1; j < items.size() && items[j].start < end; ++j) {
      if (std::ranges::equal(items[i].axes, items[j].axes, haveCommonIndex)) return true;
    }
  }
  return false;
}

}  // namespace tensorproto::checkpoint
