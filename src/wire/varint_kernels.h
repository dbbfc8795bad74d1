#pragma once

#include <cstddef>
#include <cstdint>

#include "base/bytes.h"

namespace tensorproto {

// decodeVarints stores full SIMD vectors, so its output needs this many bytes of extra capacity.
inline constexpr size_t kVarintOutputSlack = 32;

struct VarintsDecoded {
  size_t count;
  size_t bytesRead;
};

// Decodes a varint of known size. It is branchless, since mixed signs make sizes unpredictable.
inline uint64_t joinVarint(const uint8_t* from, uint32_t size) {
  const uint32_t headSize = size < 8 ? size : 8;
  uint64_t head = load<uint64_t>(from) & 0x7f7f7f7f7f7f7f7fU >> (64 - 8 * headSize);
  head = (head & 0x007f007f007f007f) | (head & 0x7f007f007f007f00) >> 1;
  head = (head & 0x00003fff00003fff) | (head & 0x3fff00003fff0000) >> 2;
  head = (head & 0x000000000fffffff) | (head & 0x0fffffff00000000) >> 4;
  const uint64_t tail = load<uint16_t>(from + 8) & 0x7f7fU >> (16 - 8 * (size - headSize));
  return head | (tail & 0x7f) << 56 | (tail >> 8) << 63;
}

// Spreads the low 56 bits of `value` into eight 7-bit groups, one per byte.
inline uint64_t spreadGroups(uint64_t value) {
  value = (value & 0x000000000fffffff) | (value & 0x00fffffff0000000) << 4;
  value += 3 * (value & 0x0fffc0000fffc000);
  return value + (value & 0x3f803f803f803f80);
}

// Returns the number of varints that end within `bytes`.
size_t countVarints(Bytes bytes);

// Decodes padded `bytes` up to the first varint that is incomplete or too long. A uint32_t keeps
// the low bits of a longer value, as protobuf's 32-bit fields do.
template <typename Unsigned>
VarintsDecoded decodeVarints(Bytes bytes, Unsigned* out);

enum class IntegerType : uint8_t { kInt32, kUint32, kUint64 };

inline constexpr size_t kMaxVarintBatchLength = 512;

// Encodes up to kMaxVarintBatchLength integers, and returns the end of the output. `to` must have
// capacity for varints of the maximum size.
uint8_t* encodeVarints(const uint8_t* values, size_t count, IntegerType type, uint8_t* to);

}  // namespace tensorproto
