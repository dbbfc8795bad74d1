#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "checkpoint/scan.h"
#include "checkpoint/scatter.h"
#include "checkpoint/variable.h"
#include "tensor/header.h"

namespace tensorproto::checkpoint {

struct ReadSettings {
  // If true, small floats keep their stored bits and are not widened to float32.
  bool keepsBits = false;
  // If false, the variable is only validated.
  bool keepsValues = true;
  // If false, `limits.maxTensorBytes` is the default. It then applies only to a result that is out
  // of proportion to the stored bytes.
  bool hasExplicitLimit = false;
};

struct ReadPlan {
  TensorHeader header;
  // The initial state for each slice of the variable.
  std::vector<SliceScan> scans;
  // For each slice, one element for each dimension of the variable.
  std::vector<SliceAxis> axes;

  [[nodiscard]] std::span<const SliceAxis> getAxes(size_t sliceIndex) const {
    return std::span(axes).subspan(sliceIndex * header.shape.size(), header.shape.size());
  }
};

// The number of bytes that one element of a numeric dtype has in the result.
uint32_t getResultElementSize(const Dtype& dtype, ReadSettings settings);

// Validates the dtype, the shape, the slices and the limits. The plan refers to `variable.shape`.
bool createReadPlan(Context& context, const Variable& variable, ReadSettings settings,
                    ReadPlan& plan);

// Checks that a slice lies inside its shard, which is missing if `shardSize` is nullopt. Call it
// for every slice before allocating the result.
bool checkSliceBounds(Context& context, const SliceScan& scan, std::optional<uint64_t> shardSize);

}  // namespace tensorproto::checkpoint
