#include "wire/packed.h"

#include <algorithm>
#include <array>

namespace tensorproto {
namespace {

constexpr uint32_t kBoolChunkSize = 1024;

Bytes viewFirstChunk(Reader& reader, Range range, uint32_t size = PackedVarints::kChunkSize) {
  return reader.view({.position = range.position, .size = std::min(range.size, size)});
}

VarintsDecoded decodeBools(Bytes bytes, uint8_t* out) {
  std::array<uint64_t, kBoolChunkSize + (kVarintOutputSlack / 8)> wide;
  const VarintsDecoded decoded = decodeVarints(bytes, wide.data());
  for (size_t i = 0; i < decoded.count; ++i) out[i] = wide[i] != 0 ? 1 : 0;
  return decoded;
}

}  // namespace

uint32_t PackedVarints::count() const {
  uint32_t count = 0;
  for (Range remaining = remaining_; remaining.size > 0;) {
    const Bytes chunk = viewFirstChunk(reader_, remaining);
    count += countVarints(chunk);
    remaining.position += chunk.size();
    remaining.size -= chunk.size();
  }
  return count;
}

uint32_t PackedVarints::next(uint8_t* out, size_t width) {
  VarintsDecoded decoded{};
  if (width == 1) {
    decoded = decodeBools(viewFirstChunk(reader_, remaining_, kBoolChunkSize), out);
  } else if (width == 4) {
    decoded = decodeVarints(viewFirstChunk(reader_, remaining_), reinterpret_cast<uint32_t*>(out));
  } else {
    decoded = decodeVarints(viewFirstChunk(reader_, remaining_), reinterpret_cast<uint64_t*>(out));
  }
  if (decoded.count == 0 && remaining_.size >= kMaxVarintSize) {
    reader_.failLongVarint(remaining_.position);
  } else if (decoded.count == 0) {
    reader_.fail(remaining_.position, kInvalidBinary, {"packed values end inside a varint"});
  }
  remaining_.position += decoded.bytesRead;
  remaining_.size -= decoded.bytesRead;
  return decoded.count;
}

}  // namespace tensorproto
