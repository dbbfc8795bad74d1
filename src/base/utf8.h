#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tensorproto {

struct CodePoint {
  uint32_t value = 0;
  // The encoded size in bytes, or 0 for invalid UTF-8.
  uint32_t size = 0;
};

// Decodes the first code point of `text`, which must not be empty.
CodePoint decodeUtf8(std::string_view text);

// Writes up to 4 bytes, and returns their end.
char* encodeUtf8(char* out, uint32_t codePoint);

// Returns the number of UTF-16 code units in `text`, or nullopt if it is not valid UTF-8.
std::optional<size_t> getUtf16Length(std::string_view text);

// Prepares untrusted text for an error message: truncates it to `maxCharacters`, and replaces
// control characters and invalid UTF-8.
std::string sanitizeText(std::string_view text, size_t maxCharacters = 60);

}  // namespace tensorproto
