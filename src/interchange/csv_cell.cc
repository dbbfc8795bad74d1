#include "interchange/csv_cell.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/characters.h"
#include "base/loop_constant.h"
#include "base/utf8.h"

namespace tensorproto {
namespace {

constexpr char32_t kFullwidthOffset = U'＝' - U'=';

constexpr std::string_view kBreaks = ";\r\n";

constexpr auto kIsDelimiter = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("\",;\t\r\n")) table[c] = true;
  return table;
}();

bool isUnicodeSpace(char32_t c) {
  if (c < 0x80) return c == ' ' || (c >= '\t' && c <= '\r');
  return (c >= 0x2000 && c <= 0x200a) ||
         std::u32string_view(U"\u00a0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff").contains(c);
}

// Returns the size of the first character of `text` if it is a space, and otherwise 0.
size_t getLeadingSpaceSize(std::string_view text) {
  if (text.empty()) return 0;
  const CodePoint first = decodeUtf8(text);
  return isUnicodeSpace(first.value) ? first.size : 0;
}

std::string_view skipSpaces(std::string_view text) {
  while (const size_t size = getLeadingSpaceSize(text)) text.remove_prefix(size);
  return text;
}

bool endsWithSpace(std::string_view text) {
  size_t start = text.size() - 1;
  while ((text[start] & 0xc0) == 0x80) --start;
  return getLeadingSpaceSize(text.substr(start)) > 0;
}

// East Asian locales accept the fullwidth operators too.
bool startsWithOperator(std::string_view text, std::u32string_view operators) {
  const char32_t first = text.empty() ? 0 : decodeUtf8(text).value;
  return operators.contains(first) || operators.contains(first - kFullwidthOffset);
}

// Removes up to `maxCount` of `characters` from the front, and returns whether it removed any.
bool consumeAny(std::string_view& text, std::string_view characters, size_t maxCount = SIZE_MAX) {
  const size_t count = std::min({text.find_first_not_of(characters), text.size(), maxCount});
  text.remove_prefix(count);
  return count > 0;
}

bool consumeSignedNumber(std::string_view& text) {
  if (!consumeAny(text, "+-", 1)) return false;
  consumeAny(text, ".", 1);
  if (!consumeAny(text, "0123456789", 1)) return false;
  consumeAny(text, "0123456789.,");
  if (consumeAny(text, "eE", 1)) {
    consumeAny(text, "+-", 1);
    if (!consumeAny(text, "0123456789")) return false;
  }
  consumeAny(text, "%", 1);
  return true;
}

// A spreadsheet evaluates neither a signed number nor operators with no operand.
bool isConstant(std::string_view text) {
  text = skipSpaces(text);
  if (std::string_view rest = text; consumeSignedNumber(rest)) return skipSpaces(rest).empty();
  return (consumeAny(text, "+-") || consumeAny(text, "=@", 1)) && skipSpaces(text).empty();
}

// Spreadsheets may trim leading spaces and NUL characters.
bool isFormula(std::string_view text) {
  std::string_view rest = skipSpaces(text);
  while (rest.starts_with('\0')) rest = skipSpaces(rest.substr(1));
  return startsWithOperator(rest, U"=+-@") && !isConstant(text);
}

// Whether `text` has what a function call, a DDE command or an external reference needs.
bool isActiveFormula(std::string_view text) {
  consumeAny(text, "\"");
  return isFormula(text) && (startsWithOperator(skipSpaces(text), U"=") || text.contains('(') ||
                             text.contains('|') || text.find('!') < text.size() - 1);
}

// A spreadsheet whose list separator is a semicolon recognizes quotes only in the first column. In
// other columns, it starts a new cell after each semicolon or line break.
void appendQuoted(Buffer& out, std::string_view text, bool isFirstColumn) {
  for (size_t i = 0; i < text.size(); ++i) {
    out.append(text[i]);
    if (!kIsDelimiter[static_cast<uint8_t>(text[i])]) continue;
    if (text[i] == '"') out.append('"');
    if (isFirstColumn || !kBreaks.contains(text[i])) continue;
    const std::string_view rest = text.substr(i + 1);
    if (isActiveFormula(rest.substr(0, rest.find_first_of(kBreaks)))) out.append('\'');
  }
}

std::string_view skipApostrophes(std::string_view text) {
  consumeAny(text, "'");
  return text;
}

// Adds an apostrophe before each active formula that follows a break, or removes one.
void appendFragments(Buffer& out, std::string_view text, bool isEscaping) {
  for (size_t i = 0; i < text.size(); ++i) {
    out.append(text[i]);
    if (!kBreaks.contains(text[i])) continue;
    const std::string_view rest = text.substr(i + 1);
    if (!isActiveFormula(skipApostrophes(rest.substr(0, rest.find_first_of(kBreaks))))) continue;
    if (isEscaping) {
      out.append('\'');
    } else if (rest.starts_with('\'')) {
      ++i;
    }
  }
}

// Returns the first delimiter or control character from `from` on. The text is padded with zeros.
const char* findSpecialCharacter(const char* from) {
  constexpr uint32_t kEachByte = 0x01010101;
  const v128_t maxControl = createLoopConstant(kEachByte * (' ' - 1));
  const v128_t quote = createLoopConstant(kEachByte * '"');
  const v128_t comma = createLoopConstant(kEachByte * ',');
  const v128_t semicolon = createLoopConstant(kEachByte * ';');
  for (;; from += 16) {
    const v128_t chars = wasm_v128_load(from);
    const uint32_t specials = wasm_i8x16_bitmask(
        wasm_v128_or(wasm_v128_or(wasm_u8x16_le(chars, maxControl), wasm_i8x16_eq(chars, quote)),
                     wasm_v128_or(wasm_i8x16_eq(chars, comma), wasm_i8x16_eq(chars, semicolon))));
    if (specials != 0) return from + std::countr_zero(specials);
  }
}

}  // namespace

void appendEscapedFormulas(Buffer& out, std::string_view text) {
  if (isFormula(skipApostrophes(text))) out.append('\'');
  appendFragments(out, text, true);
}

std::string_view unescapeFormulas(Buffer& out, std::string_view text) {
  appendFragments(out, text, false);
  text = out.text();
  if (isFormula(skipApostrophes(text))) consumeAny(text, "'", 1);
  return text;
}

void appendCsvCell(Buffer& out, std::string_view text, bool isFirstColumn) {
  const bool startsWithWord = !text.empty() && (isLetter(text[0]) || isDigit(text[0]));
  const bool needsApostrophe = !startsWithWord && isFormula(text);
  const bool needsQuotes =
      text.empty() || (!startsWithWord && !needsApostrophe && getLeadingSpaceSize(text) > 0) ||
      std::ranges::any_of(text, [](uint8_t byte) { return kIsDelimiter[byte]; }) ||
      (!isLetter(text.back()) && endsWithSpace(text));
  if (needsQuotes) out.append('"');
  if (needsApostrophe) out.append('\'');
  if (needsQuotes) {
    appendQuoted(out, text, isFirstColumn);
    out.append('"');
  } else {
    out.append(text);
  }
}

void appendCsvCells(Buffer& out, const char* text, std::span<const uint32_t> offsets,
                    uint32_t column, uint32_t columnCount) {
  // A copy of a fixed size has no branch on the size of a cell, which is unpredictable.
  constexpr size_t kCopySize = 64;
  const char* const end = text + (offsets.back() - offsets.front());
  const char* special = findSpecialCharacter(text);
  out.reserve(uint64_t{offsets.size()} + (end - text) + kCopySize);
  for (size_t i = 1; i < offsets.size(); ++i) {
    const std::string_view cell(text, offsets[i] - offsets[i - 1]);
    text += cell.size();
    // Such a cell is neither a formula nor surrounded by spaces.
    const bool isPlain = special >= text && !cell.empty() &&
                         (isLetter(cell[0]) || isDigit(cell[0])) &&
                         static_cast<int8_t>(cell.back()) > ' ';
    if (!isPlain) {
      appendCsvCell(out, cell, column == 0);
      if (special < text) special = findSpecialCharacter(text);
    } else if (cell.size() <= kCopySize && std::cmp_less_equal(kCopySize, end - cell.data())) {
      char* to = out.reserve(kCopySize);
      for (size_t j = 0; j < kCopySize; j += 16)
        wasm_v128_store(to + j, wasm_v128_load(cell.data() + j));
      out.advanceTo(to + cell.size());
    } else {
      out.append(cell);
    }
    if (++column == columnCount) column = 0;
    out.append(column == 0 ? '\n' : ',');
  }
}

}  // namespace tensorproto
