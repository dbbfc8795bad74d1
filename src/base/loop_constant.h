#pragma once

#include <cstdint>

#include "base/simd.h"

namespace tensorproto {

// Returns `bits` in each 32-bit lane, as a value that compilers cannot fold. V8 rebuilds a vector
// constant at every use, in three instructions, whereas it keeps this in a register for a loop.
[[gnu::always_inline]] inline v128_t createLoopConstant(uint32_t bits) {
  const volatile uint32_t opaqueBits = bits;
  return wasm_u32x4_splat(opaqueBits);
}

}  // namespace tensorproto
