#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tensorproto::checkpoint {

// The range of one dimension that a slice of a partitioned variable covers.
struct Extent {
  static constexpr int64_t kFullLength = -1;

  int64_t start = 0;
  int64_t length = kFullLength;
};

// The stored bytes of one slice, as the index describes them. A variable that is not partitioned is
// one slice.
struct StoredSlice {
  // The `shard` of a slice that has no entry in the index.
  static constexpr uint32_t kNoShard = UINT32_MAX;

  int64_t offset = 0;
  int64_t size = 0;
  // An index into Index::shardSuffixes.
  uint32_t shard = kNoShard;
  // The masked CRC-32C.
  uint32_t checksum = 0;
  int32_t dtype = 0;
  // The number of Variable::extents that belong to this slice.
  uint32_t extentCount = 0;
};

// A variable as the index describes it. An invalid variable is listed too: createReadPlan
// validates.
struct Variable {
  std::string_view name;
  // The number in the enum DataType.
  int32_t dtype = 0;
  bool isPartitioned = false;
  bool isBigEndian = false;
  std::span<const int64_t> shape;
  std::span<const StoredSlice> slices;
  // The extents of all slices, concatenated.
  std::span<const Extent> extents;
};

}  // namespace tensorproto::checkpoint
