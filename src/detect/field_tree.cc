#include "detect/field_tree.h"

#include <bit>
#include <string>

#include "base/characters.h"
#include "base/simd.h"
#include "base/utf8.h"
#include "syntax/reporter.h"
#include "text/escape.h"
#include "text/lexer.h"

namespace tensorproto::detect {
namespace {

class FieldTreeParser {
 public:
  FieldTreeParser(Context& context, Source& source, Buffer& text, std::vector<FieldTreeNode>& nodes)
      : maxDepth_(context.limits.maxDepth),
        lexer_(source),
        reporter_(context, source, {}, kInvalidText),
        text_(text),
        nodes_(nodes) {}

  bool parseRoot() {
    while (!lexer_.atEnd()) TRY(parseField(0));
    return true;
  }

 private:
  bool parseField(uint32_t depth) {
    std::string name;
    const char* const start = lexer_.position();
    TRY(readName(name));
    const bool hasColon = lexer_.accept(':');
    // In "1: 2,3: 4" the digit after the comma is a field number, and in "rate: 0,5" it is not.
    if (!hasColon && lexer_.peek() != '{') TRY(reporter_.checkCommaInNumber(start));
    TRY(lexer_.accept('[') ? parseList(name, hasColon, depth) : parseValue(name, hasColon, depth));
    if (!lexer_.accept(';')) lexer_.accept(',');
    return true;
  }

  bool readName(std::string& name) {
    if (lexer_.peek() == '[') return lexer_.readBracketedName(name);
    return readWord(name) && (!name.empty() || lexer_.failExpected({"a field name"}));
  }

  // Appends the next token to `word`, if it is a number or an identifier.
  bool readWord(std::string& word) {
    if (!lexer_.atNumber()) {
      word += lexer_.readIdentifier();
      return true;
    }
    NumberToken number;
    TRY(lexer_.readNumber(number));
    word += number.text;
    return true;
  }

  bool parseList(std::string_view name, bool hasColon, uint32_t depth) {
    if (lexer_.accept(']')) return true;
    do {
      TRY(parseValue(name, hasColon, depth));
    } while (lexer_.accept(','));
    return lexer_.accept(']') || lexer_.failExpected({"a comma or ]"});
  }

  bool parseValue(std::string_view name, bool hasColon, uint32_t depth) {
    text_.appendSpaces(size_t{2} * depth);
    const uint32_t nameStart = getOffset();
    text_.append(name);
    nodes_.push_back(
        {.depth = depth, .nameStart = nameStart, .nameEnd = getOffset(), .valueEnd = 0});
    if (lexer_.peek() == '{' || lexer_.peek() == '<') return parseBlock(name, depth);
    TRY(hasColon || lexer_.failExpected({"a colon or { after ", sanitizeText(name)}));
    text_.append(": ");
    TRY(parseScalar());
    nodes_.back().valueEnd = getOffset();
    text_.append('\n');
    return true;
  }

  bool parseBlock(std::string_view name, uint32_t depth) {
    const char* const opening = lexer_.position();
    if (depth >= maxDepth_) return reporter_.failTooDeep(opening);
    lexer_.accept(*opening);
    text_.append(" {\n");
    while (!lexer_.accept(*opening == '<' ? '>' : '}')) {
      if (lexer_.atEnd() || lexer_.peek() == '}' || lexer_.peek() == '>') {
        return reporter_.failUnclosed(name, opening, lexer_.position());
      }
      TRY(parseField(depth + 1));
    }
    text_.appendSpaces(size_t{2} * depth);
    text_.append("}\n");
    return true;
  }

  bool parseScalar() {
    if (lexer_.atString()) {
      std::string_view value;
      TRY(lexer_.readString(value));
      appendEscaped(text_, asBytes(value));
      return true;
    }
    std::string word = lexer_.accept('-') ? "-" : "";
    TRY(readWord(word));
    TRY((!word.empty() && word != "-") || lexer_.failExpected({"a value"}));
    text_.append(word);
    return true;
  }

  [[nodiscard]] uint32_t getOffset() const { return static_cast<uint32_t>(text_.size()); }

  uint32_t maxDepth_;
  Lexer lexer_;
  Reporter reporter_;
  Buffer& text_;
  std::vector<FieldTreeNode>& nodes_;
};

uint32_t findLineEnd(std::string_view paddedText, uint32_t position) {
  for (;; position += 16) {
    const v128_t chars = wasm_v128_load(&paddedText[position]);
    const uint32_t lineFeeds = wasm_i8x16_bitmask(wasm_i8x16_eq(chars, wasm_i8x16_splat('\n')));
    if (lineFeeds != 0) return position + std::countr_zero(lineFeeds);
  }
}

}  // namespace

bool parseFieldTree(Context& context, Source& source, Buffer& text,
                    std::vector<FieldTreeNode>& nodes) {
  return FieldTreeParser(context, source, text, nodes).parseRoot();
}

bool indexPrintedFields(std::string_view text, uint32_t maxDepth,
                        std::vector<FieldTreeNode>& nodes) {
  uint32_t depth = 0;
  for (uint32_t position = 0; position < text.size();) {
    // A closing brace has the indentation of the enclosing level.
    if (depth > 0 && text[position + (2 * depth) - 2] == '}') {
      position += 2 * depth--;
      continue;
    }
    const uint32_t nameStart = position + (2 * depth);
    uint32_t nameEnd = nameStart + 1;
    while (isDigit(text[nameEnd])) ++nameEnd;
    const bool isMessage = text[nameEnd] == ' ';
    const uint32_t lineEnd = isMessage ? nameEnd + 2 : findLineEnd(text, nameEnd);
    nodes.push_back({.depth = depth,
                     .nameStart = nameStart,
                     .nameEnd = nameEnd,
                     .valueEnd = isMessage ? 0 : lineEnd});
    TRY(!isMessage || depth++ < maxDepth);
    position = lineEnd + 1;
  }
  return true;
}

}  // namespace tensorproto::detect
