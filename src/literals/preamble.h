#pragma once

#include <optional>

#include "literals/language.h"
#include "literals/lexer.h"

namespace tensorproto::literals {

enum class Body : uint8_t {
  kNone,
  // Values in brackets of any kind.
  kList,
  // Values and commas alone, as `xxd -i` prints its standard input.
  kBareList,
  kString,
  // The content of a string, without its quotes.
  kEscapes,
  // <Buffer 10 04>
  kPrintedBuffer,
};

// The properties of the code before a literal, such as `static const uint8_t config[4] =`.
struct Preamble {
  Body body = Body::kNone;
  bool isEmpty = true;
  // Whether it reads as code, and not as text format or prose.
  bool isCode = true;
  // The language that one of its keywords identifies.
  std::optional<Language> language;
  std::optional<Charset> charset;
  // The declared size, if it is a number token.
  Token size;
};

// Stops at the first token of the body. It reads a bounded number of tokens.
Preamble readPreamble(Lexer& lexer);

// Whether a cast to a byte may contain this word.
bool isCastWord(const Token& token);

}  // namespace tensorproto::literals
