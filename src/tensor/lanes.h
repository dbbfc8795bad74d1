#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/bytes.h"

// Integers under 32 bits are converted by way of 32-bit lanes.
namespace tensorproto {

// Extends `values`, of `width` 1 or 2 bytes, to `lanes`.
void expandLanes(Bytes values, size_t width, bool isSigned, uint32_t* lanes);

// Stores the low `width` bytes (1 or 2) of each lane in `values`.
void packLanes(std::span<const uint32_t> lanes, size_t width, uint8_t* values);

// Returns the index of the first lane outside the signed range, or `lanes.size()` if there is none.
size_t findOutOfRange(std::span<const uint32_t> lanes, int32_t lowest, int32_t highest);

}  // namespace tensorproto
