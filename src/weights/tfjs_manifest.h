#pragma once

#include <optional>

#include "weights/weight.h"

// A TensorFlow.js manifest is a list of groups, each with the paths of its shards and a list of
// weights. It is a file of its own, or the member weightsManifest of a model.json. In both
// functions, `text` must be followed by kPadding zeros.
namespace tensorproto::weights {

// Whether `text` starts as a manifest or has a member that identifies a model.json.
bool isTfjsManifest(Context& context, std::string_view text);

// Fails for a shard path that could leave the manifest's directory.
bool parseTfjsManifest(Context& context, std::string_view text, WeightIndex& index);

// The size of a shard that does not exist.
inline constexpr double kMissingShard = -1;

struct ShardMismatch {
  size_t shardIndex;
  double expectedSize;
};

// Finds the shard to blame when `actualSizes` do not add up to `expectedTotal`. A manifest has no
// shard sizes, so this relies on the converter, which makes all but the last shard equal in size.
std::optional<ShardMismatch> findShardMismatch(std::span<const double> actualSizes,
                                               double expectedTotal);

}  // namespace tensorproto::weights
