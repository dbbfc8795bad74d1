#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/characters.h"
#include "json/quote.h"
#include "syntax/source.h"

namespace tensorproto {

// Tokenizes JSON. Its position is the start of a token, or the end of the text.
class JsonLexer {
 public:
  explicit JsonLexer(Source& source) : source_(source) { moveTo(source.begin()); }

  [[nodiscard]] const char* position() const { return position_; }
  [[nodiscard]] char peek() const { return *position_; }
  [[nodiscard]] bool atEnd() const { return position_ == source_.end(); }
  [[nodiscard]] bool atNumber() const { return isDigit(position_[*position_ == '-' ? 1 : 0]); }

  [[gnu::always_inline]] void moveTo(const char* at) {
    position_ = at;
    if (static_cast<uint8_t>(*at) <= ' ') skipSpace();
  }

  [[gnu::always_inline]] bool accept(char symbol) {
    if (*position_ != symbol) return false;
    moveTo(position_ + 1);
    return true;
  }

  // `word` is true, false or null.
  bool acceptWord(std::string_view word) {
    if (!isEqualText({position_, word.size()}, word) || isLetter(position_[word.size()]))
      return false;
    moveTo(position_ + word.size());
    return true;
  }
  [[gnu::always_inline]] bool acceptNull() { return *position_ == 'n' && acceptWord("null"); }

  // Reads the next token, which is a string. `value` is followed by a quote, and is valid until the
  // next string is read.
  [[gnu::always_inline]] bool readString(std::string_view& value) {
    const char* const end = findUnescapedEnd(position_ + 1);
    if (*end != '"') [[unlikely]] {
      return readEscapedString(value);
    }
    value = {position_ + 1, end};
    moveTo(end + 1);
    return true;
  }

  // Reads the characters that a number may contain, without validating them.
  std::string_view readNumber();

  // Records "expected X, but found Y", or a specific reason for a common error.
  COLD bool failExpected(Fragments expected);

 private:
  [[gnu::always_inline]] static const char* findUnescapedEnd(const char* from) {
    for (;; from += 16) {
      const uint32_t stops = wasm_i8x16_bitmask(matchJsonSpecials(wasm_v128_load(from)));
      if (stops != 0) return from + std::countr_zero(stops);
    }
  }

  [[gnu::noinline]] void skipSpace();
  bool readEscapedString(std::string_view& value);
  bool appendEscape(const char*& from);

  Source& source_;
  const char* position_ = nullptr;
  Buffer unescaped_;
};

}  // namespace tensorproto
