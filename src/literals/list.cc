#include "literals/list.h"

#include <algorithm>
#include <array>

#include "base/utf8.h"
#include "literals/escapes.h"
#include "literals/preamble.h"

namespace tensorproto::literals {
namespace {

bool hasLeadingZero(std::string_view number) {
  return number.size() > 1 && number[0] == '0' && isDigit(number[1]);
}

constexpr size_t kMaxPlainElementSize = std::string_view("-0x1f,").size();

// Reads a number such as 0x1f, 200 or -56, and the comma after it. Returns null for anything else.
const char* readPlainElement(const char* from, Buffer& out) {
  const bool isNegative = *from == '-';
  from += static_cast<int>(isNegative);
  uint32_t value = 0;
  if (from[0] == '0' && from[1] == 'x' && tensorproto::readHex(from + 2, 2, value)) {
    from += 4;
  } else {
    const char* const start = from;
    for (; from < start + 3 && isDigit(*from); ++from) value = (value * 10) + (*from - '0');
    if (from == start || hasLeadingZero({start, from})) return nullptr;
  }
  if (*from != ',' || value > (isNegative ? 128U : 255U)) return nullptr;
  out.append(static_cast<char>(isNegative ? 0 - value : value));
  return from + 1;
}

class ListReader {
 public:
  ListReader(Source& source, Lexer& lexer, Language language, Buffer& out)
      : source_(source), lexer_(lexer), language_(language), out_(out) {}

  bool read(bool mayOmitCommas) {
    const Token open = *lexer_;
    const bool isBare = !open.isAnyOf("[{(");
    if (!isBare) lexer_.take();
    const char close = "]})"[isBare ? 0 : std::string_view("[{(").find(open.text[0])];
    omitsCommas_ = mayOmitCommas && lexer_->kind == TokenKind::kNumber &&
                   lexer_.peek().kind == TokenKind::kNumber;
    for (bool hasSeparator = true; isBare || !lexer_.accept(close);) {
      if (lexer_->kind == TokenKind::kEnd) {
        return isBare || fail(open, {"the ", open.text, " is never closed"});
      }
      if (!hasSeparator) return failAtToken(source_, *lexer_, "a comma");
      if (!omitsCommas_ && readPlainElements()) continue;
      TRY(readElement());
      hasSeparator = omitsCommas_ || lexer_.accept(',');
    }
    return true;
  }

 private:
  // Most lists need no tokens, which cost ten times as much. Returns whether it read an element.
  bool readPlainElements() {
    const std::string_view text = lexer_.getRemainingText();
    const char* position = text.data();
    const char* const end = position + text.size();
    // The last elements are left to the lexer, so that no read passes the end of the text.
    const char* const lastStart = end - std::min<size_t>(text.size(), kMaxPlainElementSize);
    while (position < lastStart) {
      const char* const next = readPlainElement(position, out_);
      if (next == nullptr) break;
      position = next;
      while (position < end && (*position == ' ' || isLineBreak(*position))) ++position;
    }
    if (position == text.data()) return false;
    lexer_ = Lexer({position, end});
    return true;
  }

  // Reads a value and its casts: (byte) 0x80, std::byte{1}, -1i8 as u8.
  bool readElement() {
    size_t depth = 0;
    for (bool followsWord = false;; lexer_.take()) {
      if (lexer_->is('(') || (followsWord && lexer_->is('{'))) {
        ++depth;
      } else if (depth > 0 && lexer_->is(')')) {
        --depth;
      } else if (!isCastWord(*lexer_) && !lexer_->isAnyOf(":<>")) {
        break;
      }
      followsWord = lexer_->kind == TokenKind::kWord;
    }
    TRY(readValue());
    for (;; lexer_.take()) {
      if (lexer_->is('.') && isCastWord(lexer_.peek())) {
        lexer_.take();
        if (lexer_.peek().is('(')) lexer_.take(), ++depth;
      } else if (depth > 0 && lexer_->isAnyOf(")}")) {
        --depth;
      } else if (!isCastWord(*lexer_)) {
        return depth == 0 || failAtToken(source_, *lexer_, "a closing parenthesis");
      }
    }
  }

  bool readValue() {
    const bool isNegative = lexer_.accept('-');
    const Token token = lexer_.take();
    if (token.kind == TokenKind::kNumber) return readNumber(token, token.text, isNegative);
    if (token.kind != TokenKind::kString || isNegative)
      return failAtToken(source_, token, "a byte");
    // Python's [hex(b) for b in data] prints this form.
    if (token.content.starts_with("0x")) return readNumber(token, token.content, false);
    const bool hasCharacters = language_ != Language::kPython && language_ != Language::kJavaScript;
    if (!token.hasPrefix('b') && (!hasCharacters || token.quote != '\'')) {
      return fail(token, {"a string in a list must be a hex number, such as '0x38'"});
    }
    const size_t before = out_.size();
    TRY(readString(source_, token, language_, Charset::kLatin1, out_));
    return out_.size() == before + 1 || fail(token, {sanitizeText(token.text), " is not one byte"});
  }

  bool readNumber(const Token& token, std::string_view text, bool isNegative) {
    const bool isAmbiguous =
        hasLeadingZero(text) && (omitsCommas_ || language_ == Language::kPython);
    const auto value = parseInteger(text, language_);
    if (isAmbiguous && value != 0) {
      return fail(token, {sanitizeText(text), " may be octal, decimal or hex; name the language, ",
                          "which is hex if all the values are"});
    }
    if (!value) {
      const bool isHex = std::ranges::all_of(text, [](char c) { return parseHexDigit(c) < 16; });
      return fail(token, {sanitizeText(text), " is not an integer",
                          isHex ? "; if all the values are hex, name hex as the language" : ""});
    }
    if (*value > (isNegative ? 128U : 255U)) {
      return fail(token, {isNegative ? "-" : "", sanitizeText(text), " does not fit a byte"});
    }
    out_.append(static_cast<char>(isNegative ? 0 - *value : *value));
    return true;
  }

  bool fail(const Token& token, Fragments reason) {
    return source_.fail(token.text.data(), kInvalidLiteral, reason);
  }

  Source& source_;
  Lexer& lexer_;
  Language language_;
  Buffer& out_;
  bool omitsCommas_ = false;
};

}  // namespace

std::optional<uint32_t> parseInteger(std::string_view text, Language language) {
  unsigned base = 10;
  const size_t prefixIndex = text.size() > 2 && text[0] == '0'
                                 ? std::string_view("box").find(static_cast<char>(text[1] | 0x20))
                                 : std::string_view::npos;
  if (prefixIndex != std::string_view::npos) {
    base = std::array{2U, 8U, 16U}[prefixIndex];
    text.remove_prefix(2);
  } else if (hasLeadingZero(text) && language != Language::kRust && language != Language::kCSharp) {
    base = 8;
  }
  std::optional<uint32_t> value;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text[0] == '_' || text[0] == '\'') continue;
    const unsigned digit = parseHexDigit(text[0]);
    if (digit >= base) break;
    value = std::min<uint64_t>((uint64_t{value.value_or(0)} * base) + digit, UINT32_MAX);
  }
  return text.empty() || isOneOf(text, "u8 i8 u U l L ul UL usize") ? value : std::nullopt;
}

bool readList(Source& source, Lexer& lexer, Language language, bool mayOmitCommas, Buffer& out) {
  return ListReader(source, lexer, language, out).read(mayOmitCommas);
}

bool failAtToken(Source& source, const Token& token, std::string_view expected) {
  const char* position = token.text.data();
  if (isOneOf(token.text, "... …")) {
    return source.fail(position, kInvalidLiteral,
                       {"unexpected ellipsis: the printed value is truncated"});
  }
  if (isOneOf(token.text, "“ ” ‘ ’")) {
    return source.fail(position, kInvalidLiteral, {"unexpected curly quote; use straight quotes"});
  }
  return source.fail(position, kInvalidLiteral,
                     {"expected ", expected, ", but found ",
                      token.kind == TokenKind::kEnd ? "the end" : sanitizeText(token.text)});
}

}  // namespace tensorproto::literals
