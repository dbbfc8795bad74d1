#include "text/lexer.h"

#include <algorithm>

#include "base/utf8.h"
#include "syntax/diagnostics.h"

namespace tensorproto {
namespace {

// Returns a bit mask of the characters that end the unescaped part of a literal.
uint32_t findLiteralDelimiters(v128_t chars, char quote) {
  const auto is = [chars](char c) { return wasm_i8x16_eq(chars, wasm_i8x16_splat(c)); };
  return wasm_i8x16_bitmask(
      wasm_v128_or(wasm_v128_or(is(quote), is('\\')), wasm_v128_or(is('\n'), is('\0'))));
}

bool isOctalDigit(char c) { return (c & ~7) == '0'; }

// Returns the character that a one-letter escape denotes, or 0.
char decodeSimpleEscape(char letter) {
  constexpr std::string_view kLetters = "n\"'\\rtabfv?";
  constexpr std::string_view kCharacters = "\n\"'\\\r\t\a\b\f\v?";
  const auto found = std::ranges::find(kLetters, letter);
  return found == kLetters.end() ? '\0' : kCharacters[found - kLetters.begin()];
}

// Returns the position after the literal that starts at `opening`.
const char* findLiteralEnd(const char* opening) {
  for (const char* position = opening + 1;;) {
    const uint32_t delimiters = findLiteralDelimiters(wasm_v128_load(position), *opening);
    position += std::countr_zero(delimiters | 0x10000);
    if (delimiters == 0) continue;
    if (*position != '\\') return *position == *opening ? position + 1 : position;
    position += position[1] == '\0' ? 1 : 2;
  }
}

}  // namespace

void Lexer::skipMoreSpace() {
  const char* position = position_;
  // The CR after the last comment. Protobuf's parsers end a comment only at an LF.
  const char* carriageReturn = nullptr;
  for (;;) {
    const v128_t chars = wasm_v128_load(position);
    const v128_t tabToReturn =
        wasm_u8x16_lt(wasm_i8x16_sub(chars, wasm_i8x16_splat('\t')), wasm_i8x16_splat(5));
    const uint32_t spaces =
        wasm_i8x16_bitmask(wasm_v128_or(tabToReturn, wasm_i8x16_eq(chars, wasm_i8x16_splat(' '))));
    position += std::countr_one(spaces);
    if (spaces == 0xffff) continue;
    if (*position != '#') break;
    while (*position != '\n' && *position != '\r' && *position != '\0') ++position;
    carriageReturn = *position == '\r' ? position : nullptr;
  }
  // No token starts with a CR, so stopping at it makes the parser call failExpected.
  const bool isTokenInComment = carriageReturn != nullptr && position != source_.end() &&
                                std::find(carriageReturn, position, '\n') == position;
  position_ = isTokenInComment ? carriageReturn : position;
}

bool Lexer::readNumber(NumberToken& token) {
  const char* const start = position_;
  const char* position = start;
  token = {};
  if (position[0] == '0' && (position[1] | 0x20) == 'x' && parseHexDigit(position[2]) < 16) {
    token.base = 16;
    position += 2;
  } else if (position[0] == '0' && isDigit(position[1])) {
    token.base = 8;
  }
  for (uint32_t digit = 0; (digit = parseHexDigit(*position)) < token.base; ++position) {
    // Overflow is checked only for large values: a 64-bit overflow check is a library call in
    // WebAssembly.
    if (token.value >> 59 != 0) token.overflows |= token.value > (UINT64_MAX - digit) / token.base;
    token.value = (token.value * token.base) + digit;
  }
  const char* const integerEnd = position;
  if (token.base == 10) {
    if (*position == '.') position = skipDigits(position + 1);
    if ((*position | 0x20) == 'e') {
      const char* digits = position + (position[1] == '-' || position[1] == '+' ? 2 : 1);
      if (isDigit(*digits)) position = skipDigits(digits);
    }
  }
  token.text = {start, position};
  if (token.base == 10 && (*position | 0x20) == 'f') ++position;
  token.isInteger = position == integerEnd;
  if (isLetter(*position) || isDigit(*position) || *position == '.') [[unlikely]] {
    while (isLetter(*position) || isDigit(*position) || *position == '.') ++position;
    return source_.fail(start, kInvalidText,
                        {sanitizeText({start, position}), " is not a number",
                         token.base == 8 ? "; a leading 0 means octal" : ""});
  }
  position_ = position;
  skipSpace();
  return true;
}

bool Lexer::readString(std::string_view& value) {
  const char* const opening = position_;
  const char* end = opening + 1;
  uint32_t delimiters = 0;
  while ((delimiters = findLiteralDelimiters(wasm_v128_load(end), *opening)) == 0) end += 16;
  end += std::countr_zero(delimiters);
  if (*end == *opening) {
    position_ = end + 1;
    skipSpace();
    value = {opening + 1, end};
    if (!atString()) return true;
    position_ = opening;
  }
  unescaped_.truncate(0);
  while (atString()) TRY(appendLiteral());
  value = unescaped_.text();
  return true;
}

bool Lexer::appendLiteral() {
  constexpr size_t kChunkBytes = 256;
  const char quote = *position_;
  const char* from = position_ + 1;
  char* to = unescaped_.reserve(kChunkBytes);
  for (const char* limit = to + kChunkBytes;;) {
    if (to >= limit) {
      unescaped_.advanceTo(to);
      to = unescaped_.reserve(kChunkBytes);
      limit = to + kChunkBytes;
    }
    // Weights are mostly escapes of three octal digits.
    const auto word = load<uint32_t>(from);
    if ((word & 0xf8f8f8ff) == 0x3030305c) {
      *to++ = static_cast<char>((word >> 2 & 0xc0) | (word >> 13 & 0x38) | (word >> 24 & 7));
      from += 4;
      continue;
    }
    if (*from != '\\') {
      const v128_t chars = wasm_v128_load(from);
      const int plain = std::countr_zero(findLiteralDelimiters(chars, quote) | 0x10000);
      if (plain == 0) break;
      wasm_v128_store(to, chars);
      from += plain;
      to += plain;
    } else if (isOctalDigit(from[1])) {
      const bool hasTwo = isOctalDigit(from[2]);
      *to++ = static_cast<char>(hasTwo ? (from[1] & 7) << 3 | (from[2] & 7) : from[1] & 7);
      from += hasTwo ? 3 : 2;
    } else if (const char character = decodeSimpleEscape(from[1])) {
      *to++ = character;
      from += 2;
    } else if ((from[1] | 0x20) == 'x' && parseHexDigit(from[2]) < 16) {
      const bool hasTwo = parseHexDigit(from[3]) < 16;
      *to++ = static_cast<char>(hasTwo ? parseHexDigit(from[2]) << 4 | parseHexDigit(from[3])
                                       : parseHexDigit(from[2]));
      from += hasTwo ? 4 : 3;
    } else {
      TRY(appendUnicodeEscape(from, to));
    }
  }
  if (*from != quote)
    return source_.fail(position_, kInvalidText, {explainUnclosedString({position_, from})});
  unescaped_.advanceTo(to);
  position_ = from + 1;
  skipSpace();
  return true;
}

[[gnu::noinline]] bool Lexer::appendUnicodeEscape(const char*& from, char*& to) {
  const size_t digits = from[1] == 'u' ? 4 : 8;
  uint32_t codePoint = 0;
  if ((from[1] | 0x20) != 'u' || !readHex(from + 2, digits, codePoint)) {
    return source_.fail(from, kInvalidText, {explainInvalidEscape({from + 1, source_.end()})});
  }
  if (codePoint > 0x10ffff || (codePoint >= 0xd800 && codePoint < 0xe000)) {
    return source_.fail(from, kInvalidText,
                        {std::string_view(from, digits + 2),
                         " is an invalid Unicode escape: expected a code point up to U+10FFFF that "
                         "is not a surrogate, such as \\U0001F600"});
  }
  from += 2 + digits;
  to = encodeUtf8(to, codePoint);
  return true;
}

bool Lexer::readBracketedName(std::string& name) {
  constexpr std::string_view kUrlPunctuation = "-.~!$&()*+,;=%/";
  name = "[";
  accept('[');
  while (isLetter(*position_) || isDigit(*position_) || kUrlPunctuation.contains(*position_)) {
    if (*position_ == '%' && (parseHexDigit(position_[1]) > 15 || parseHexDigit(position_[2]) > 15))
      break;
    name += *position_;
    accept(*position_);
  }
  name += ']';
  return accept(']') || failExpected({"a name and then ]"});
}

std::string_view Lexer::readRawToken() {
  const char* const start = position_;
  const char* end = start;
  if (isLetter(*start)) {
    end = findIdentifierEnd(start);
  } else if (atString()) {
    end = findLiteralEnd(start);
  } else if (atNumber()) {
    const auto isExponentSign = [&] {
      return (*end == '-' || *end == '+') && (end[-1] | 0x20) == 'e';
    };
    while (isLetter(*end) || isDigit(*end) || *end == '.' || isExponentSign()) ++end;
  } else if (!atEnd()) {
    ++end;
  }
  position_ = end;
  skipSpace();
  return {start, end};
}

std::string_view Lexer::readRawBlock() {
  const char* const start = position_;
  const char* position = start + 1;
  for (uint32_t depth = 1; depth > 0 && *position != '\0';) {
    const v128_t chars = wasm_v128_load(position);
    // Setting a bit maps two characters to one: < and >, and " and #.
    const auto is = [chars](char c, char ignoredBit = 0) {
      return wasm_i8x16_eq(wasm_v128_or(chars, wasm_i8x16_splat(ignoredBit)), wasm_i8x16_splat(c));
    };
    const v128_t brackets = wasm_v128_or(wasm_v128_or(is('{'), is('}')), is('>', 2));
    const v128_t others = wasm_v128_or(wasm_v128_or(is('#', 1), is('\'')), is('\0'));
    const uint32_t stops = wasm_i8x16_bitmask(wasm_v128_or(brackets, others));
    if (stops == 0) {
      position += 16;
      continue;
    }
    position += std::countr_zero(stops);
    if (*position == '"' || *position == '\'') {
      position = findLiteralEnd(position);
    } else if (*position == '#') {
      while (*position != '\n' && *position != '\0') ++position;
    } else if (*position != '\0') {
      depth += *position == '{' || *position == '<' ? 1 : -1;
      ++position;
    }
  }
  position_ = position;
  skipSpace();
  return {start, position};
}

bool Lexer::failExpected(Fragments expected) {
  const std::string_view rest(position_, source_.end());
  std::string reason = explainUnexpected(concat(expected), rest);
  if (rest.starts_with("//") || rest.starts_with("/*")) reason = "comments start with #";
  if (rest.starts_with('\r')) {
    reason =
        "a lone CR (carriage return) does not end a comment, so protobuf ignores the text after "
        "it; save the file with LF or CRLF line endings";
  }
  return source_.fail(position_, kInvalidText, {reason});
}

}  // namespace tensorproto
