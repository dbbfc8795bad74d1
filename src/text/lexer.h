#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/characters.h"
#include "base/simd.h"
#include "syntax/source.h"

namespace tensorproto {

struct NumberToken {
  // The text excludes a sign and an `f` suffix.
  std::string_view text;
  uint32_t base = 10;
  bool isInteger = true;
  // These two are set for an integer.
  uint64_t value = 0;
  bool overflows = false;
};

// Tokenizes text format. Its position is the start of a token, the end of the text, or a CR that
// has a token after it inside a comment.
class Lexer {
 public:
  explicit Lexer(Source& source) : Lexer(source, source.begin()) {}
  // `start` must not be inside a token or a comment.
  Lexer(Source& source, const char* start) : source_(source), position_(start) { skipSpace(); }

  [[nodiscard]] const char* position() const { return position_; }
  [[nodiscard]] char peek() const { return *position_; }
  [[nodiscard]] bool atEnd() const { return position_ == source_.end(); }
  [[nodiscard]] bool atString() const { return *position_ == '"' || *position_ == '\''; }
  [[nodiscard]] bool atNumber() const {
    return isDigit(*position_) || (*position_ == '.' && isDigit(position_[1]));
  }

  bool accept(char symbol) {
    if (*position_ != symbol) return false;
    ++position_;
    skipSpace();
    return true;
  }

  // Returns an empty string, and consumes nothing, if the next token is not an identifier.
  std::string_view readIdentifier() {
    if (!isLetter(*position_)) return {};
    const char* start = position_;
    position_ = findIdentifierEnd(start);
    const std::string_view name(start, position_);
    skipSpace();
    return name;
  }

  // Each of these requires that the next token is of its kind.
  bool readNumber(NumberToken& token);
  // Joins adjacent literals. `value` is valid until the next string is read.
  bool readString(std::string_view& value);
  // Reads an extension name or a type URL, including its brackets.
  COLD bool readBracketedName(std::string& name);

  // These two return source text without decoding or validating it. They are for valid text.
  // A token is an identifier, a number, one string literal or one symbol.
  std::string_view readRawToken();
  // Requires that the next token is { or <. The result ends with the matching bracket.
  std::string_view readRawBlock();

  // Records "expected X, but found Y", or a specific reason for a common error.
  COLD bool failExpected(Fragments expected);

 private:
  static const char* findIdentifierEnd(const char* from) {
    for (;; from += 16) {
      const v128_t chars = wasm_v128_load(from);
      const auto isInRange = [](v128_t bytes, char first, char count) {
        return wasm_u8x16_lt(wasm_i8x16_sub(bytes, wasm_i8x16_splat(first)),
                             wasm_i8x16_splat(count));
      };
      const v128_t letters = isInRange(wasm_v128_or(chars, wasm_i8x16_splat(0x20)), 'a', 26);
      const v128_t others =
          wasm_v128_or(isInRange(chars, '0', 10), wasm_i8x16_eq(chars, wasm_i8x16_splat('_')));
      const uint32_t inside = wasm_i8x16_bitmask(wasm_v128_or(letters, others));
      if (inside != 0xffff) return from + std::countr_one(inside);
    }
  }

  void skipSpace() {
    if (*position_ == ' ') ++position_;
    if (static_cast<uint8_t>(*position_) <= ' ' || *position_ == '#') skipMoreSpace();
  }
  void skipMoreSpace();
  bool appendLiteral();
  bool appendUnicodeEscape(const char*& from, char*& to);

  Source& source_;
  const char* position_;
  Buffer unescaped_;
};

}  // namespace tensorproto
