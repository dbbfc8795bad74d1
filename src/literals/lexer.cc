#include "literals/lexer.h"

#include <algorithm>

#include "base/utf8.h"

namespace tensorproto::literals {
namespace {

bool isQuote(char c) { return c == '"' || c == '\'' || c == '`'; }
bool isWordCharacter(char c) { return isLetter(c) || isDigit(c); }

}  // namespace

Token Lexer::peek() const {
  Lexer lookahead = *this;
  lookahead.take();
  return *lookahead;
}

bool Lexer::accept(char symbol) {
  if (!token_.is(symbol)) return false;
  take();
  return true;
}

Token Lexer::take() {
  const Token taken = token_;
  token_ = {};
  skipSpaceAndComments();
  size_t size = rest_.starts_with("@\"") ? 1 : measureWord();
  const std::string_view word = rest_.substr(0, size);
  if (size < rest_.size() && isQuote(rest_[size]) &&
      (size == 0 || isOneOf(word, "b B r R br bR Br BR rb rB Rb RB u u8 @"))) {
    token_.kind = TokenKind::kString;
    size = measureString(size);
  } else if (size > 0) {
    token_.kind = isDigit(word[0]) ? TokenKind::kNumber : TokenKind::kWord;
  } else if (!rest_.empty()) {
    token_.kind = TokenKind::kSymbol;
    size = rest_.starts_with("...") ? 3 : std::max<size_t>(decodeUtf8(rest_).size, 1);
  }
  token_.text = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

void Lexer::skipSpaceAndComments() {
  for (;;) {
    rest_ = trimStart(rest_);
    size_t end = 0;
    // Markdown code fences are skipped like comments.
    if (rest_.starts_with("//") || rest_.starts_with('#') || rest_.starts_with("```")) {
      end = rest_.find_first_of("\r\n");
    } else if (rest_.starts_with("/*")) {
      end = rest_.find("*/", 2);
      if (end == std::string_view::npos) return;
      end += 2;
    } else if (rest_.size() > 1 && rest_[0] == '\\' && isLineBreak(rest_[1])) {
      end = 1;
    } else {
      return;
    }
    rest_.remove_prefix(std::min(end, rest_.size()));
  }
}

// A number also includes a fraction, and the ' that C++ puts between digits.
size_t Lexer::measureWord() const {
  size_t size = 0;
  for (; size < rest_.size(); ++size) {
    if (isWordCharacter(rest_[size])) continue;
    const bool joinsDigits = isDigit(rest_[0]) && (rest_[size] == '.' || rest_[size] == '\'') &&
                             size + 1 < rest_.size() && isDigit(rest_[size + 1]);
    if (!joinsDigits) break;
  }
  return size;
}

size_t Lexer::measureString(size_t prefixSize) {
  const char quote = token_.quote = rest_[prefixSize];
  token_.prefix = rest_.substr(0, prefixSize);
  std::string_view delimiter = rest_.substr(prefixSize, 3);
  // C#'s @"" has no escapes but a doubled quote.
  const bool isVerbatim = token_.prefix == "@";
  if (isVerbatim || std::ranges::count(delimiter, quote) != 3) delimiter = delimiter.substr(0, 1);
  const size_t start = prefixSize + delimiter.size();
  size_t end = start;
  for (;; ++end) {
    const size_t searchStart = end;
    end = std::min(rest_.find(quote, searchStart), rest_.size());
    if (end == rest_.size()) break;
    size_t runStart = end;
    while (runStart > searchStart && rest_[runStart - 1] == '\\') --runStart;
    const bool isEscaped = !isVerbatim && quote != '`' && (end - runStart) % 2 != 0;
    if (isVerbatim && rest_.substr(end).starts_with("\"\"")) {
      ++end;
    } else if (!isEscaped && rest_.substr(end).starts_with(delimiter)) {
      break;
    }
  }
  token_.isClosed = end < rest_.size();
  token_.content = rest_.substr(start, end - start);
  return std::min(end + delimiter.size(), rest_.size());
}

}  // namespace tensorproto::literals
