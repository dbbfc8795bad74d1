#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/characters.h"

namespace tensorproto::literals {

inline bool isLineBreak(char c) { return c == '\n' || c == '\r'; }

inline constexpr auto kHexValues = [] {
  std::array<uint8_t, 256> values{};
  values.fill(16);
  for (uint8_t value = 0; value < 16; ++value) {
    values["0123456789abcdef"[value]] = values["0123456789ABCDEF"[value]] = value;
  }
  return values;
}();

// Like parseHexDigit, but without branches, which the digits of arbitrary bytes would mispredict.
inline uint32_t getHexValue(char c) { return kHexValues[static_cast<uint8_t>(c)]; }

// Returns the size of the whitespace character that `text` starts with, or 0. Web pages add
// no-break and zero-width spaces.
size_t getSpaceSize(std::string_view text);

std::string_view trimStart(std::string_view text);
std::string_view trim(std::string_view text);

// Whether `word` is in `list`, whose words are separated by spaces.
bool isOneOf(std::string_view word, std::string_view list);

}  // namespace tensorproto::literals
