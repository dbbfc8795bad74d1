#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"

// Encodes an index, and the layouts of strings and variants that scan.h describes. Each `crc` is
// the unmasked CRC-32C of a variable so far, and each function that takes one returns it extended.
namespace tensorproto::checkpoint {

// A variable whose bytes are in a shard.
struct WrittenVariable {
  std::string_view name;
  std::span<const int64_t> shape;
  uint64_t offset = 0;
  uint64_t size = 0;
  int32_t dtype = 0;
  uint32_t shard = 0;
  uint32_t crc = 0;
};

// Names must be distinct and non-empty, and must not be slice keys. `out` must be empty.
void writeIndex(std::span<const WrittenVariable> variables, uint32_t shardCount, Buffer& out);

// `offsets` has the start of each of some consecutive strings, and then the end of the last.
uint32_t appendStringLengths(Buffer& out, std::span<const uint32_t> offsets, uint32_t crc);

// Appends the length that precedes a serialized variant.
uint32_t appendVariantLength(Buffer& out, uint64_t length, uint32_t crc);

// Appends the checksum that follows the last string length, and each variant.
uint32_t appendChecksum(Buffer& out, uint32_t crc);

}  // namespace tensorproto::checkpoint
