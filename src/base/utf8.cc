#include "base/utf8.h"

#include <algorithm>
#include <array>

#include "base/bytes.h"
#include "base/simd.h"

namespace tensorproto {
namespace {

// Returns the end of a range of ASCII bytes that starts at `offset`. It may not be maximal.
size_t skipAscii(std::string_view text, size_t offset) {
  const size_t size = text.size();
  while (size - offset >= 16 && wasm_i8x16_bitmask(wasm_v128_load(&text[offset])) == 0)
    offset += 16;
  if (size - offset < 16 && size >= 16 &&
      wasm_i8x16_bitmask(wasm_v128_load(&text[size - 16])) == 0) {
    return size;
  }
  while (offset < size && static_cast<uint8_t>(text[offset]) < 0x80) ++offset;
  return offset;
}

bool isControl(uint32_t c) {
  const bool setsDirection = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || setsDirection;
}

}  // namespace

CodePoint decodeUtf8(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {.value = lead, .size = 1};
  const auto size = static_cast<uint32_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return {};
  uint32_t value = lead & (0x7fU >> size);
  for (uint32_t i = 1; i < size; ++i) {
    if ((text[i] & 0xc0) != 0x80) return {};
    value = value << 6 | (text[i] & 0x3f);
  }
  static constexpr std::array<uint32_t, 3> kMinValues = {0x80, 0x800, 0x10000};
  const bool isSurrogate = value >= 0xd800 && value < 0xe000;
  if (value < kMinValues[size - 2] || value > 0x10ffff || isSurrogate) return {};
  return {.value = value, .size = size};
}

char* encodeUtf8(char* out, uint32_t codePoint) {
  if (codePoint < 0x80) {
    *out = static_cast<char>(codePoint);
    return out + 1;
  }
  const int tail = 1 + (codePoint >= 0x800 ? 1 : 0) + (codePoint >= 0x10000 ? 1 : 0);
  *out++ = static_cast<char>(0xff80U >> tail | codePoint >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) {
    *out++ = static_cast<char>(0x80 | (codePoint >> (6 * i) & 0x3f));
  }
  return out;
}

std::optional<size_t> getUtf16Length(std::string_view text) {
  size_t length = text.size();
  for (size_t offset = skipAscii(text, 0); offset < text.size(); offset = skipAscii(text, offset)) {
    const uint32_t size = decodeUtf8(text.substr(offset)).size;
    if (size == 0) return std::nullopt;
    offset += size;
    length -= size == 4 ? 2 : size - 1;
  }
  return length;
}

std::string sanitizeText(std::string_view text, size_t maxCharacters) {
  // Fast path: the printable ASCII prefix, usually the entire text, is copied in one operation.
  const size_t maxPrefixSize = std::min(text.size(), maxCharacters);
  size_t count = 0;
  while (count < maxPrefixSize && text[count] >= ' ' && text[count] <= '~') ++count;
  std::string out(text.substr(0, count));
  for (text.remove_prefix(count); !text.empty(); ++count) {
    if (count == maxCharacters) return out + "…";
    const CodePoint c = decodeUtf8(text);
    if (c.value == '\t') {
      out += ' ';
    } else {
      out += c.size == 0 || isControl(c.value) ? "\uFFFD" : text.substr(0, c.size);
    }
    text.remove_prefix(c.size == 0 ? 1 : c.size);
  }
  return out;
}

}  // namespace tensorproto
