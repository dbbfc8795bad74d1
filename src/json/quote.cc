#include "json/quote.h"

#include <algorithm>
#include <array>
#include <bit>

namespace tensorproto {
namespace {

// Also matches DEL and the lead byte of C1 controls, which JSON allows but a terminal interprets.
[[gnu::always_inline]] inline uint32_t findSpecialCharacters(v128_t chars) {
  const v128_t controls = wasm_v128_or(wasm_i8x16_eq(chars, wasm_i8x16_splat('\x7f')),
                                       wasm_i8x16_eq(chars, wasm_u8x16_splat(0xc2)));
  return wasm_i8x16_bitmask(wasm_v128_or(matchJsonSpecials(chars), controls));
}

// Copies non-empty `text` without reading past its end. Returns false if it has a special
// character.
[[gnu::always_inline]] inline bool copyPlain(char* to, std::string_view text) {
  const size_t size = text.size();
  if (size < 8) {
    copyBytes(to, asBytes(text));
    const auto chars = static_cast<int64_t>(loadShort(text.data(), size));
    return (findSpecialCharacters(wasm_i64x2_splat(chars)) & (size < 4 ? 0x7 : 0xff)) == 0;
  }
  if (size <= 16) {
    const auto head = load<int64_t>(text.data());
    const auto tail = load<int64_t>(&text[size - 8]);
    store(to, head);
    store(to + size - 8, tail);
    return findSpecialCharacters(wasm_i64x2_make(head, tail)) == 0;
  }
  for (size_t offset = 0;; offset = std::min(offset + 16, size - 16)) {
    const v128_t chars = wasm_v128_load(&text[offset]);
    if (findSpecialCharacters(chars) != 0) return false;
    wasm_v128_store(to + offset, chars);
    if (offset == size - 16) return true;
  }
}

// Appends the special character that `text` starts with, and returns its size.
size_t appendSpecialCharacter(Buffer& out, std::string_view text) {
  const size_t size = text[0] == '\xc2' && text.size() > 1 ? 2 : 1;
  const auto c = static_cast<uint8_t>(text[size - 1]);
  if (c >= 0xa0) {
    out.append(text.substr(0, size));
  } else if (const size_t index = kJsonEscapeCharacters.find(text[0]);
             index != std::string_view::npos) {
    out.append('\\');
    out.append(kJsonEscapeLetters[index]);
  } else {
    constexpr std::string_view kHex = "0123456789abcdef";
    out.append("\\u00");
    out.append(kHex[c >> 4]);
    out.append(kHex[c & 15]);
  }
  return size;
}

[[gnu::noinline]] void appendWithEscapes(Buffer& out, std::string_view text) {
  out.append('"');
  while (!text.empty()) {
    std::array<char, 16> last{};
    if (text.size() < 16) copyBytes(last.data(), asBytes(text));
    const v128_t chars = wasm_v128_load(text.size() < 16 ? last.data() : text.data());
    const int plain = std::countr_zero(findSpecialCharacters(chars) | 0x10000);
    char* to = out.reserve(16);
    wasm_v128_store(to, chars);
    out.advanceTo(to + plain);
    text.remove_prefix(plain);
    if (plain < 16 && !text.empty()) text.remove_prefix(appendSpecialCharacter(out, text));
  }
  out.append('"');
}

}  // namespace

void appendJsonString(Buffer& out, std::string_view text) {
  char* to = out.reserve(uint64_t{text.size()} + 2);
  if (text.empty() || !copyPlain(to + 1, text)) {
    appendWithEscapes(out, text);
    return;
  }
  to[0] = to[text.size() + 1] = '"';
  out.advanceTo(to + text.size() + 2);
}

}  // namespace tensorproto
