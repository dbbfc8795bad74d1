#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorproto {

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
// Includes the underscore, as identifiers do.
inline bool isLetter(char c) { return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

// Returns the digit's value, 0 to 15, or 16 if `c` is not a hex digit.
inline uint32_t parseHexDigit(char c) {
  if (isDigit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

inline const char* skipDigits(const char* from) {
  while (isDigit(*from)) ++from;
  return from;
}

// Reads exactly `count` hex digits.
inline bool readHex(const char* from, size_t count, uint32_t& value) {
  value = 0;
  for (size_t i = 0; i < count; ++i) {
    if (parseHexDigit(from[i]) > 15) return false;
    value = value << 4 | parseHexDigit(from[i]);
  }
  return true;
}

}  // namespace tensorproto
