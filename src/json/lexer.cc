#include "json/lexer.h"

#include <array>
#include <string>

#include "base/utf8.h"
#include "syntax/diagnostics.h"

namespace tensorproto {
namespace {

struct Advice {
  std::string_view start;
  std::string_view text;
};

constexpr std::string_view kNoComments = "JSON has no comments; delete this one";
constexpr std::string_view kQuotesRequired =
    R"(JSON needs quotes around "NaN", "Infinity" and "-Infinity")";
constexpr std::array<Advice, 11> kAdvice = {{
    {.start = "//", .text = kNoComments},
    {.start = "/*", .text = kNoComments},
    {.start = "#", .text = "JSON has no comments; the input may be text format"},
    {.start = ".", .text = "a number in JSON starts with a digit, as in 0.5"},
    {.start = "'", .text = "JSON takes double quotes (\"), not single ones"},
    {.start = "True", .text = "JSON spells it true"},
    {.start = "False", .text = "JSON spells it false"},
    {.start = "None", .text = "JSON spells it null"},
    {.start = "NaN", .text = kQuotesRequired},
    {.start = "Infinity", .text = kQuotesRequired},
    {.start = "-Infinity", .text = kQuotesRequired},
}};

bool isHighSurrogate(uint32_t unit) { return unit >> 10 == 0x36; }
bool isLowSurrogate(uint32_t unit) { return unit >> 10 == 0x37; }

}  // namespace

void JsonLexer::skipSpace() {
  for (;;) {
    const v128_t chars = wasm_v128_load(position_);
    const auto is = [chars](char c) { return wasm_i8x16_eq(chars, wasm_i8x16_splat(c)); };
    const uint32_t spaces = wasm_i8x16_bitmask(
        wasm_v128_or(wasm_v128_or(is(' '), is('\n')), wasm_v128_or(is('\r'), is('\t'))));
    position_ += std::countr_one(spaces);
    if (spaces != 0xffff) return;
  }
}

std::string_view JsonLexer::readNumber() {
  const char* end = position_;
  while (isDigit(*end) || *end == '.' || *end == '-' || *end == '+' || isLetter(*end)) ++end;
  const std::string_view text(position_, end);
  moveTo(end);
  return text;
}

bool JsonLexer::readEscapedString(std::string_view& value) {
  unescaped_.truncate(0);
  const char* from = position_ + 1;
  for (;;) {
    const char* const end = findUnescapedEnd(from);
    unescaped_.append({from, end});
    from = end;
    if (*from != '\\') break;
    TRY(appendEscape(from));
  }
  if (*from == '\n' || *from == '\r' || from == source_.end()) {
    return source_.fail(position_, kInvalidJson, {explainUnclosedString({position_, from})});
  }
  if (*from != '"') {
    return source_.fail(from, kInvalidJson,
                        {"a control character in a string needs an escape, such as \\t for a tab"});
  }
  *unescaped_.reserve(1) = '"';
  value = unescaped_.text();
  moveTo(from + 1);
  return true;
}

bool JsonLexer::appendEscape(const char*& from) {
  if (const size_t index = kJsonEscapeLetters.find(from[1]); index != std::string_view::npos) {
    unescaped_.append(kJsonEscapeCharacters[index]);
    from += 2;
    return true;
  }
  uint32_t c = 0;
  if (from[1] != 'u' || !readHex(from + 2, 4, c)) {
    return source_.fail(from, kInvalidJson, {explainInvalidEscape({from + 1, source_.end()})});
  }
  uint32_t low = 0;
  if (isHighSurrogate(c) && from[6] == '\\' && from[7] == 'u' && readHex(from + 8, 4, low) &&
      isLowSurrogate(low)) {
    c = 0x10000 + ((c & 0x3ff) << 10 | (low & 0x3ff));
    from += 6;
  } else if (isHighSurrogate(c) || isLowSurrogate(c)) {
    return source_.fail(
        from, kInvalidUtf8,
        {"the escape is an unpaired surrogate; expected both halves of a surrogate pair"});
  }
  from += 6;
  unescaped_.advanceTo(encodeUtf8(unescaped_.reserve(4), c));
  return true;
}

bool JsonLexer::failExpected(Fragments expected) {
  const std::string_view rest(position_, source_.end());
  for (const auto& [start, text] : kAdvice) {
    if (rest.starts_with(start)) return source_.fail(position_, kInvalidJson, {text});
  }
  return source_.fail(position_, kInvalidJson, {explainUnexpected(concat(expected), rest)});
}

}  // namespace tensorproto
