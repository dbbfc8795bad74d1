#pragma once

#include "weights/weight.h"

// A safetensors file is the 8-byte size of a JSON header, the header, and the tensors' values.
namespace tensorproto::weights {

inline constexpr uint32_t kSafetensorsPrefixSize = 8;

// Whether `head`, the start of a file, has a header size and the start of a JSON object.
bool startsSafetensors(std::string_view head);

// Returns the offset of the values, for a `head` that startsSafetensors accepts.
inline uint64_t getSafetensorsDataOffset(std::string_view head) {
  return kSafetensorsPrefixSize + load<uint64_t>(head.data());
}

// Parses the JSON header, which must be followed by kPadding zeros. The tensors must cover the
// `dataSize` bytes after the header exactly. The result is sorted by offset.
bool parseSafetensorsHeader(Context& context, std::string_view header, uint64_t dataSize,
                            WeightIndex& index);

}  // namespace tensorproto::weights
