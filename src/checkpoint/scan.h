#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "base/context.h"

// Decodes and verifies the stored bytes of one slice, a chunk at a time. A shard stores:
//
//   numbers    as tensor_content does
//   strings    each length as a varint, a checksum of the lengths, and then all string bytes
//   variants   for each, its length as a varint, its message, and the checksum up to that point
namespace tensorproto::checkpoint {

// Every element size divides this.
inline constexpr uint32_t kDefaultChunkSize = 4 << 20;

// The state of a scan, which the caller holds between calls. createReadPlan initializes it.
struct SliceScan {
  // The byte range of the slice in its shard.
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t elementCount = 0;
  int32_t dtype = 0;
  uint32_t storedChecksum = 0;
  uint32_t maxChunkSize = kDefaultChunkSize;
  bool keepsBits = false;
  bool keepsValues = false;

  // The number of bytes and of elements that have been consumed.
  uint64_t position = 0;
  uint64_t elementIndex = 0;
  uint32_t crc = 0;
  // The stored size of the next variant, if the previous chunk ended inside it.
  uint32_t minChunkSize = 0;
  // The sum of the string lengths that have been consumed.
  uint64_t stringBytes = 0;
  bool hasVerifiedLengths = false;
  // An out-of-range number is reported only if the checksum matches, since corruption is the more
  // likely cause. This null-terminated text is the reason of that deferred error.
  std::array<char, 127> invalidNumberReason = {};

  // The size of the next chunk, which starts at `offset + position` in the shard.
  [[nodiscard]] uint32_t getChunkSize() const;
};

static_assert(std::is_trivially_copyable_v<SliceScan>);

struct ChunkResult {
  // If true, the numbers were written to the output. Otherwise the chunk holds them as they are.
  bool isConverted = false;
  // The end offset of each string whose length was consumed, from the start of the string bytes.
  // Those are the last bytes of the slice. This is empty unless `keepsValues` is set.
  std::vector<uint32_t> stringEnds;
  // The range of each complete variant message in the chunk.
  std::vector<Range> variantRanges;
};

// Consumes `chunk`, which has `scan.getChunkSize()` bytes, up to the end of its last complete item.
// Call this at least once, and then until `scan.position` equals `scan.size`. The last call
// verifies the checksum.
bool scanChunk(Context& context, SliceScan& scan, Slice chunk, Output& output, ChunkResult& result);

}  // namespace tensorproto::checkpoint
