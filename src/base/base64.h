#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/bytes.h"

namespace tensorproto {

// Appends `bytes` as base64 in the standard alphabet, with `=` padding.
void appendBase64(Buffer& out, Bytes bytes);

// Returns the output capacity that decodeBase64 requires, which exceeds the decoded size.
inline size_t getBase64DecodeCapacity(size_t textSize) { return (textSize / 4 * 3) + 16; }

struct Base64Result {
  size_t size = 0;
  // Null for valid text. Otherwise points to the first invalid character, or to the end of the text
  // if its last group has only one character.
  const char* invalidCharacter = nullptr;
};

// Accepts the standard and URL-safe alphabets, with or without padding. Whitespace is an error.
Base64Result decodeBase64(std::string_view text, uint8_t* out);

}  // namespace tensorproto
