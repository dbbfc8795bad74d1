#pragma once

#include <cstdint>

#include "tensorproto/limits.h"

namespace tensorproto {

// The upper bound of `maxDepth`. Every supported stack has the capacity for this depth.
inline constexpr uint32_t kMaxRecursionDepth = 500;

// The upper bound of `maxMessageBytes`, which keeps padded positions within 32 bits.
inline constexpr uint32_t kMaxMessageBytes = 0xffff'0000;

// The largest count that a double, and so a JavaScript number, holds exactly.
inline constexpr uint64_t kMaxSafeInteger = (uint64_t{1} << 53) - 1;

// The approximate size of the longest string that V8 can hold.
inline constexpr uint32_t kMaxTextBytes = 1 << 29;

}  // namespace tensorproto
