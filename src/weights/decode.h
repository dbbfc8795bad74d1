#pragma once

#include "base/io.h"
#include "weights/weight.h"

// Decodes the stored values of weights, one chunk at a time.
namespace tensorproto::weights {

// The size of the length that precedes each string of TensorFlow.js.
inline constexpr uint32_t kLengthPrefixSize = 4;

// For a string, returns the size of its length prefix.
uint32_t getStoredElementSize(const Dtype& dtype, Quantization quantization);

// Writes the complete elements in `stored` as their typed array holds them. `firstIndex` is the
// index of the first one in its tensor, for errors.
bool decodeWeightNumbers(Context& context, const Dtype& dtype, const Encoding& encoding,
                         Bytes stored, uint64_t firstIndex, bool keepsBits, Output& output);

// Walks TensorFlow.js strings, each a 32-bit length and then its bytes, from the start of `stored`.
// Appends the length of up to `maxCount` strings whose prefix is complete, and returns the offset
// of the next prefix, which may be past the end of `stored`.
uint64_t scanStringLengths(Bytes stored, uint64_t maxCount, std::vector<uint32_t>& lengths);

}  // namespace tensorproto::weights
