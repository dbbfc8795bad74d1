#pragma once

#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "literals/language.h"

// Hex and base64: bytes without a programming language around them.
namespace tensorproto::literals {

struct LiteralError {
  const char* position;
  std::string_view reason;
};

// Each appends the decoded bytes of `text`, which may be enclosed in quotes.
std::optional<LiteralError> readHex(std::string_view text, Buffer& out);
std::optional<LiteralError> readBase64(std::string_view text, Buffer& out);

// Stops at the first character that is neither hex nor base64. `isComplete` is false for a prefix.
std::optional<Language> guessDigits(std::string_view text, bool isComplete);

}  // namespace tensorproto::literals
