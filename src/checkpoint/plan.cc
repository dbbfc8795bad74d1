#include "checkpoint/plan.h"

#include <algorithm>

#include "base/sort.h"

namespace tensorproto::checkpoint {
namespace {

// Bounds the result of listScatterRuns for one chunk of numbers.
constexpr uint64_t kMaxRunsPerChunk = 1 << 16;
// The estimated memory of a decoded variant, as for a TensorProto.
constexpr uint64_t kVariantObjectBytes = 1024;

COLD bool failSliceExtent(Context& context, const TensorHeader& header, size_t sliceIndex,
                          size_t dimension, Extent extent) {
  return context.fail(kCorruptFile,
                      {"slice ", sliceIndex, " with start ", extent.start, " and length ",
                       extent.length, " in dimension ", dimension, " exceeds ", header.text()});
}

std::strong_ordering compareOffsets(const StoredSlice& a, const StoredSlice& b) {
  return a.shard != b.shard ? a.shard <=> b.shard : a.offset <=> b.offset;
}

// Whether two of `slices`, whose offsets and sizes are non-negative, share a stored byte.
bool hasAliasedBytes(std::span<const StoredSlice> slices) {
  std::vector<StoredSlice> sorted(slices.begin(), slices.end());
  std::erase_if(sorted, [](const StoredSlice& slice) { return slice.size == 0; });
  sortBy<compareOffsets>(std::span(sorted));
  return std::ranges::adjacent_find(sorted, [](const StoredSlice& a, const StoredSlice& b) {
           return a.shard == b.shard && b.offset - a.offset < a.size;
         }) != sorted.end();
}

class Planner {
 public:
  Planner(Context& context, const Variable& variable, ReadSettings settings, ReadPlan& plan)
      : context_(context),
        variable_(variable),
        settings_(settings),
        plan_(plan),
        header_(plan.header),
        dtype_(*plan.header.dtype) {}

  bool addSlices() {
    std::span extents = variable_.extents;
    uint64_t elementCount = 0;
    for (const StoredSlice& slice : variable_.slices) {
      TRY(checkSliceEntry(slice) && addAxes(extents.first(slice.extentCount)) && addScan(slice));
      extents = extents.subspan(slice.extentCount);
      // The bound prevents overflow, and is above every valid element count.
      elementCount = std::min(elementCount + plan_.scans.back().elementCount, uint64_t{1} << 62);
    }
    if (elementCount != header_.elementCount) {
      context_.fail(kCorruptFile, {"slices have ", elementCount, " elements; expected ",
                                   header_.elementCount, " for ", header_.text()});
      return context_.setMismatch(header_.elementCount, elementCount);
    }
    return !hasOverlappingSlices(plan_.axes, header_.shape.size()) ||
           context_.fail(kCorruptFile, {"slices of ", header_.text(), " overlap"});
  }

  bool checkLimits() {
    double storedBytes = 0;
    for (const SliceScan& scan : plan_.scans) storedBytes += static_cast<double>(scan.size);
    const bool isLimited = settings_.hasExplicitLimit || hasAliasedBytes(variable_.slices);
    if (dtype_.isNumeric()) {
      return !isLimited ||
             checkTensorSize(context_, header_, getResultElementSize(dtype_, settings_));
    }
    if (dtype_.family == Dtype::Family::kMessage) {
      return (!isLimited && !settings_.keepsValues) ||
             checkTensorSize(context_, header_, kVariantObjectBytes, isLimited ? storedBytes : 0);
    }
    TRY(!isLimited || checkTensorSize(context_, header_, sizeof(uint32_t), storedBytes));
    if (!settings_.keepsValues || storedBytes <= UINT32_MAX) return true;
    const auto size = static_cast<uint64_t>(std::min(storedBytes, 0x1p63));
    context_.fail(kLimitExceeded, {header_.text(), " has ", size, " stored bytes; the 32-bit ",
                                   "offsets of a string tensor allow at most ", UINT32_MAX});
    return context_.setMismatch(UINT32_MAX, size);
  }

 private:
  [[nodiscard]] size_t getSliceIndex() const { return plan_.scans.size(); }

  bool checkSliceEntry(const StoredSlice& slice) {
    if (!variable_.isPartitioned) return true;
    if (slice.shard == StoredSlice::kNoShard) {
      return context_.fail(kCorruptFile, {"slice ", getSliceIndex(), " has no index entry"});
    }
    if (slice.dtype != variable_.dtype) {
      context_.fail(kCorruptFile, {"slice ", getSliceIndex(), " has dtype number ", slice.dtype,
                                   "; expected ", variable_.dtype, " for ", header_.text()});
      return context_.setMismatch(variable_.dtype, slice.dtype);
    }
    if (slice.extentCount == header_.shape.size()) return true;
    context_.fail(kCorruptFile, {"slice ", getSliceIndex(), " has rank ", slice.extentCount,
                                 "; expected ", header_.shape.size(), " for ", header_.text()});
    return context_.setMismatch(header_.shape.size(), slice.extentCount);
  }

  // `extents` is empty for a variable that is not partitioned.
  bool addAxes(std::span<const Extent> extents) {
    for (size_t dimension = 0; dimension < header_.shape.size(); ++dimension) {
      const int64_t size = header_.shape[dimension];
      Extent extent = extents.empty() ? Extent() : extents[dimension];
      if (extent.length == Extent::kFullLength) extent.length = size;
      if (extent.start < 0 || extent.length < 0 || extent.length > size - extent.start) {
        return failSliceExtent(context_, header_, getSliceIndex(), dimension, extent);
      }
      plan_.axes.push_back({.start = static_cast<uint64_t>(extent.start),
                            .length = static_cast<uint64_t>(extent.length),
                            .variableLength = static_cast<uint64_t>(size)});
    }
    return true;
  }

  bool addScan(const StoredSlice& slice) {
    if (slice.offset < 0 || slice.size < 0) {
      return context_.fail(kCorruptFile, {"index entry has offset ", slice.offset, " and size ",
                                          slice.size, "; expected non-negative values"});
    }
    const std::span axes = plan_.getAxes(getSliceIndex());
    SliceScan scan{.offset = static_cast<uint64_t>(slice.offset),
                   .size = static_cast<uint64_t>(slice.size),
                   .elementCount = 1,
                   .dtype = dtype_.number(),
                   .storedChecksum = slice.checksum,
                   .keepsBits = settings_.keepsBits,
                   .keepsValues = settings_.keepsValues};
    for (const SliceAxis& axis : axes) scan.elementCount *= axis.length;
    // A string or a variant takes at least one byte, for its length.
    const uint64_t elementSize = dtype_.isNumeric() ? dtype_.width() * dtype_.componentCount : 1;
    const uint64_t expectedSize = scan.elementCount * elementSize;
    if (dtype_.isNumeric() ? scan.size != expectedSize : scan.size < expectedSize) {
      const std::string subject =
          variable_.isPartitioned ? concat({"slice ", getSliceIndex(), " of "}) : "";
      context_.fail(kCorruptFile, {"index entry has size ", scan.size, "; expected ",
                                   dtype_.isNumeric() ? "" : "at least ", expectedSize,
                                   " bytes for ", subject, header_.text()});
      return context_.setMismatch(expectedSize, scan.size);
    }
    const uint64_t runSize = computeRunLength(axes) * elementSize;
    if (dtype_.isNumeric() && settings_.keepsValues &&
        runSize < kDefaultChunkSize / kMaxRunsPerChunk) {
      scan.maxChunkSize = runSize * kMaxRunsPerChunk;
    }
    plan_.scans.push_back(scan);
    return true;
  }

  Context& context_;
  const Variable& variable_;
  ReadSettings settings_;
  ReadPlan& plan_;
  const TensorHeader& header_;
  const Dtype& dtype_;
};

}  // namespace

uint32_t getResultElementSize(const Dtype& dtype, ReadSettings settings) {
  const bool widens = dtype.family == Dtype::Family::kSmallFloat && !settings.keepsBits;
  return widens ? sizeof(float) : dtype.width() * dtype.componentCount;
}

bool createReadPlan(Context& context, const Variable& variable, ReadSettings settings,
                    ReadPlan& plan) {
  if (variable.isBigEndian) {
    return context.fail(kUnsupportedFile, {"unsupported big-endian checkpoint; save it again on a "
                                           "little-endian machine"});
  }
  TRY(makeHeader(context, variable.dtype, variable.shape, plan.header));
  if (plan.header.dtype->typedField == TensorField::kResourceHandleVal) {
    return context.fail(kInvalidTensor, {"dtype resource is not valid in a checkpoint"});
  }
  Planner planner(context, variable, settings, plan);
  return planner.addSlices() && planner.checkLimits();
}

bool checkSliceBounds(Context& context, const SliceScan& scan, std::optional<uint64_t> shardSize) {
  if (!shardSize) {
    return context.fail(kUnreadableFile, {"data shard is missing; it must be in the same directory "
                                          "as the index, and be opened with it"});
  }
  const uint64_t end = scan.offset + scan.size;
  if (end <= *shardSize) return true;
  context.fail(kTruncated, {"data shard has ", *shardSize, " bytes; expected at least ", end,
                            ". It is truncated, or is a placeholder such as a Git LFS pointer"});
  return context.setMismatch(end, *shardSize);
}

}  // namespace tensorproto::checkpoint
