#include "base/base64.h"

#include <array>
#include <bit>

#include "base/simd.h"

namespace tensorproto {
namespace {

// Encodes the first 12 bytes of `bytes` as 16 characters.
[[gnu::always_inline]] inline v128_t encodeBlock(v128_t bytes) {
  const v128_t groups =
      wasm_i8x16_shuffle(bytes, bytes, 2, 1, 0, 0, 5, 4, 3, 3, 8, 7, 6, 6, 11, 10, 9, 9);
  const auto maskSextet = [](v128_t shifted, int32_t mask) {
    return wasm_v128_and(shifted, wasm_i32x4_splat(mask));
  };
  const v128_t sextets =
      wasm_v128_or(wasm_v128_or(maskSextet(wasm_u32x4_shr(groups, 18), 0x3f),
                                maskSextet(wasm_u32x4_shr(groups, 4), 0x3f00)),
                   wasm_v128_or(maskSextet(wasm_i32x4_shl(groups, 10), 0x3f0000),
                                maskSextet(wasm_i32x4_shl(groups, 24), 0x3f000000)));
  // The class is 0 for uppercase, 1 for lowercase, 2 to 11 for digits, 12 for + and 13 for /.
  const v128_t characterClass = wasm_i8x16_sub(wasm_u8x16_sub_sat(sextets, wasm_i8x16_splat(51)),
                                               wasm_i8x16_gt(sextets, wasm_i8x16_splat(25)));
  const v128_t offsets =
      wasm_i8x16_make(65, 71, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -19, -16, 0, 0);
  return wasm_i8x16_add(sextets, wasm_i8x16_swizzle(offsets, characterClass));
}

// Writes 12 bytes, and overwrites 4 more. Returns a bit mask of the invalid characters.
[[gnu::always_inline]] inline uint32_t decodeBlock(v128_t chars, uint8_t* out) {
  // Each of these lookups yields a character's value plus one, or zero if it does not match.
  const auto decodeRange = [chars](char first, int8_t count, int8_t value) {
    const v128_t rangeOffset = wasm_i8x16_sub(chars, wasm_i8x16_splat(first));
    return wasm_v128_and(
        wasm_u8x16_lt(rangeOffset, wasm_i8x16_splat(count)),
        wasm_i8x16_add(rangeOffset, wasm_i8x16_splat(static_cast<int8_t>(value + 1))));
  };
  const v128_t signs = wasm_i8x16_swizzle(
      wasm_i8x16_make(63, 0, 63, 0, 64, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 0),
      wasm_i8x16_sub(chars, wasm_i8x16_splat('+')));
  const v128_t underscores =
      wasm_v128_and(wasm_i8x16_eq(chars, wasm_i8x16_splat('_')), wasm_i8x16_splat(64));
  const v128_t sextets =
      wasm_i8x16_sub(wasm_v128_or(wasm_v128_or(decodeRange('A', 26, 0), decodeRange('a', 26, 26)),
                                  wasm_v128_or(signs, underscores)),
                     wasm_i8x16_splat(1));
  const v128_t pairs =
      wasm_v128_or(wasm_u16x8_shr(wasm_i16x8_shl(sextets, 8), 2), wasm_u16x8_shr(sextets, 8));
  const v128_t groups = wasm_i32x4_dot_i16x8(pairs, wasm_i32x4_splat(0x00011000));
  wasm_v128_store(
      out, wasm_i8x16_shuffle(groups, groups, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0));
  return wasm_i8x16_bitmask(sextets);
}

}  // namespace

void appendBase64(Buffer& out, Bytes bytes) {
  char* to = out.reserve((uint64_t{bytes.size()} / 3 * 4) + 4);
  for (; bytes.size() >= 16; bytes = bytes.subspan(12), to += 16) {
    wasm_v128_store(to, encodeBlock(wasm_v128_load(bytes.data())));
  }
  std::array<uint8_t, 32> rest{};
  copyBytes(rest.data(), bytes);
  wasm_v128_store(to, encodeBlock(wasm_v128_load(rest.data())));
  wasm_v128_store(to + 16, encodeBlock(wasm_v128_load(&rest[12])));
  store<uint16_t>(to + (((bytes.size() * 4) + 2) / 3), ('=' << 8) | '=');
  out.advanceTo(to + ((bytes.size() + 2) / 3 * 4));
}

Base64Result decodeBase64(std::string_view text, uint8_t* out) {
  if (text.size() % 4 == 0 && text.ends_with('=')) text.remove_suffix(text.ends_with("==") ? 2 : 1);
  const size_t size = (text.size() / 4 * 3) + (text.size() % 4 * 3 / 4);
  for (; text.size() >= 16; text.remove_prefix(16), out += 12) {
    const uint32_t invalidMask = decodeBlock(wasm_v128_load(text.data()), out);
    if (invalidMask != 0) return {.invalidCharacter = text.data() + std::countr_zero(invalidMask)};
  }
  std::array<char, 16> rest{};
  rest.fill('A');
  copyBytes(rest.data(), asBytes(text));
  const uint32_t invalidMask = decodeBlock(wasm_v128_load(rest.data()), out);
  if (invalidMask != 0) return {.invalidCharacter = text.data() + std::countr_zero(invalidMask)};
  return {.size = size,
          .invalidCharacter = text.size() % 4 == 1 ? text.data() + text.size() : nullptr};
}

}  // namespace tensorproto
