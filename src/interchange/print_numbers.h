#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "tensor/dtype.h"

namespace tensorproto {

// Returns the size of one element in a decoded array, where small floats are float32.
uint32_t getDecodedElementSize(const Dtype& dtype);

// Appends one element of a decoded array of numbers. A float has the fewest digits that parse back
// as the same value of its dtype. The spellings are those that NumPy reads: "nan", "-inf", "1+2j".
void appendElement(Buffer& out, const Dtype& dtype, const uint8_t* element);

}  // namespace tensorproto
