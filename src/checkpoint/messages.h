#pragma once

#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "base/context.h"
#include "checkpoint/variable.h"

// The values of an index, which proto/tensorflow/core/protobuf/tensor_bundle.proto defines. They
// are read and written directly in the wire format, so a checkpoint needs no loaded schema.
namespace tensorproto::checkpoint {

// The version of the format that this library reads and writes.
inline constexpr int32_t kFormatVersion = 1;

// A BundleHeaderProto.
struct BundleHeader {
  int32_t shardCount = 0;
  bool isBigEndian = false;
  int32_t minConsumer = 0;
  std::vector<int32_t> badConsumers;
};

// A BundleEntryProto.
struct BundleEntry {
  // Its `shard` is the shard_id of the message.
  StoredSlice stored;
  std::vector<int64_t> shape;
  // The extents of all slices, concatenated, and the number of them in each slice.
  std::vector<Extent> extents;
  std::vector<uint32_t> extentCounts;
};

bool parseBundleHeader(Context& context, Bytes bytes, BundleHeader& header);

// Overwrites `entry`, and reuses the capacity of its vectors.
bool parseBundleEntry(Context& context, Bytes bytes, BundleEntry& entry);

void appendBundleHeader(Buffer& out, uint32_t shardCount);

// Appends the entry of a variable that is not partitioned. `stored.shard` is its shard_id.
void appendBundleEntry(Buffer& out, std::span<const int64_t> shape, const StoredSlice& stored);

}  // namespace tensorproto::checkpoint
