#pragma once

#include <string>
#include <vector>

#include "base/context.h"
#include "checkpoint/variable.h"

namespace tensorproto::checkpoint {

struct Index {
  // Owns the names and arrays of `variables`.
  Arena arena;
  // In stored order, which TensorFlow sorts by name.
  std::vector<Variable> variables;
  // For each shard that an entry refers to, the suffix that follows the checkpoint prefix in its
  // path, such as ".data-00000-of-00002".
  std::vector<std::string> shardSuffixes;
};

std::string formatShardSuffix(int32_t shardId, int32_t shardCount);

// Whether a file with this prefix starts with the header entry of an index.
bool hasIndexPrefix(Bytes prefix);

// Fails if a file that has no table footer starts as an index does.
bool checkIndexTruncation(Context& context, Bytes prefix);

// Parses the decompressed contents of all data blocks of the table, and resolves slice keys.
bool parseIndex(Context& context, std::span<const Bytes> blocks, Index& index);

}  // namespace tensorproto::checkpoint
