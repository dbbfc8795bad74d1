#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/simd.h"

namespace tensorproto {

// Returns a mask of the characters that a JSON string must escape.
[[gnu::always_inline]] inline v128_t matchJsonSpecials(v128_t chars) {
  return wasm_v128_or(wasm_u8x16_lt(chars, wasm_i8x16_splat(' ')),
                      wasm_v128_or(wasm_i8x16_eq(chars, wasm_i8x16_splat('"')),
                                   wasm_i8x16_eq(chars, wasm_i8x16_splat('\\'))));
}

// The letters of the short escapes, and the characters that they denote.
inline constexpr std::string_view kJsonEscapeLetters = "\"\\ntrbf/";
inline constexpr std::string_view kJsonEscapeCharacters = "\"\\\n\t\r\b\f/";

// Appends UTF-8 text as a JSON string.
void appendJsonString(Buffer& out, std::string_view text);

}  // namespace tensorproto
