#include "text/escape.h"

#include <algorithm>
#include <array>

#include "base/simd.h"

namespace tensorproto {
namespace {

struct Escape {
  std::array<char, 4> text;
  uint32_t size;
};

constexpr Escape createEscape(char c) {
  constexpr std::string_view kSpecial = "\n\r\t\"'\\";
  constexpr std::string_view kLetters = "nrt\"'\\";
  if (kSpecial.contains(c)) return {.text = {'\\', kLetters[kSpecial.find(c)]}, .size = 2};
  if (c >= ' ' && c <= '~') return {.text = {c}, .size = 1};
  const auto digit = [c](int shift) {
    return static_cast<char>('0' + (static_cast<uint8_t>(c) >> shift & 7));
  };
  return {.text = {'\\', digit(6), digit(3), digit(0)}, .size = 4};
}

constexpr std::array<Escape, 256> kEscapes = [] {
  std::array<Escape, 256> escapes{};
  for (size_t i = 0; i < escapes.size(); ++i) escapes[i] = createEscape(static_cast<char>(i));
  return escapes;
}();

bool isPlain(v128_t chars) {
  const auto is = [chars](char c) { return wasm_i8x16_eq(chars, wasm_i8x16_splat(c)); };
  const v128_t unprintable =
      wasm_u8x16_gt(wasm_i8x16_sub(chars, wasm_i8x16_splat(' ')), wasm_i8x16_splat('~' - ' '));
  return !wasm_v128_any_true(
      wasm_v128_or(wasm_v128_or(unprintable, is('\\')), wasm_v128_or(is('"'), is('\''))));
}

char* escapeChunk(char* to, Bytes bytes) {
  for (size_t offset = 0; offset < bytes.size(); offset += 16) {
    if (offset + 16 <= bytes.size() && isPlain(wasm_v128_load(&bytes[offset]))) {
      wasm_v128_store(to, wasm_v128_load(&bytes[offset]));
      to += 16;
      continue;
    }
    for (const uint8_t byte : bytes.subspan(offset, std::min<size_t>(16, bytes.size() - offset))) {
      store(to, kEscapes[byte].text);
      to += kEscapes[byte].size;
    }
  }
  return to;
}

}  // namespace

void appendEscaped(Buffer& out, Bytes bytes) {
  constexpr size_t kChunkBytes = 4096;
  out.append('"');
  for (size_t offset = 0; offset < bytes.size(); offset += kChunkBytes) {
    const Bytes chunk = bytes.subspan(offset, std::min(kChunkBytes, bytes.size() - offset));
    out.advanceTo(escapeChunk(out.reserve(uint64_t{4} * chunk.size()), chunk));
  }
  out.append('"');
}

}  // namespace tensorproto
