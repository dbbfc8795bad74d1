#include "literals/guess.h"

#include "literals/digits.h"
#include "literals/preamble.h"

namespace tensorproto::literals {
namespace {

// Distinguishes a list of bytes from JSON, and from the lists and messages of text format.
bool startsWithByte(const Token& first) {
  if (first.kind == TokenKind::kNumber) return !first.text.contains('.');
  if (first.kind == TokenKind::kString) {
    return first.quote == '\'' || first.content.starts_with("0x");
  }
  return first.isAnyOf("-(]})") || isCastWord(first);
}

std::optional<Language> guessList(const Preamble& preamble, Lexer lexer) {
  const Token open = lexer.take();
  const Token first = lexer.take();
  if (!startsWithByte(first) || lexer->is(':') != first.isWord("std")) return std::nullopt;
  if (preamble.language == Language::kJava && open.is('[')) return Language::kCSharp;
  if (preamble.language == Language::kJavaScript && open.is('{')) return Language::kC;
  if (preamble.language) return preamble.language;
  if (open.is('{')) return Language::kC;
  if (first.text.ends_with("u8")) return Language::kRust;
  const bool omitsCommas = first.kind == TokenKind::kNumber && lexer->kind == TokenKind::kNumber;
  return omitsCommas ? Language::kGo : Language::kPython;
}

std::optional<Language> guessString(const Preamble& preamble, Lexer lexer, bool isComplete) {
  const Token string = lexer.take();
  if (string.hasPrefix('b')) {
    const bool isRust = preamble.language == Language::kRust ||
                        preamble.language == Language::kJavaScript;  // By `let` or `const`.
    return isRust ? Language::kRust : Language::kPython;
  }
  if (lexer->isWord("u8")) return Language::kCSharp;
  if (lexer->is('.') && lexer.peek().isWord("getBytes")) return Language::kJava;
  if (lexer->is('.') && lexer.peek().isWord("as_bytes")) return Language::kRust;
  const bool indicatesBytes = preamble.charset || preamble.language == Language::kC ||
                              preamble.language == Language::kGo || lexer->isAnyOf(".,");
  if (isComplete && !indicatesBytes && !string.content.contains('\\')) return std::nullopt;
  return preamble.language.value_or(Language::kPython);
}

}  // namespace

std::optional<Language> guessLanguage(std::string_view text, bool isComplete) {
  if (const auto language = guessDigits(text, isComplete)) return language;
  Lexer lexer(text);
  const Preamble preamble = readPreamble(lexer);
  if (!preamble.isCode) return std::nullopt;
  switch (preamble.body) {
    case Body::kList:
      return guessList(preamble, lexer);
    case Body::kBareList:
      if (!startsWithByte(*lexer)) return std::nullopt;
      return lexer->text.starts_with("0x") ? Language::kC : Language::kPython;
    case Body::kString:
      return guessString(preamble, lexer, isComplete);
    case Body::kEscapes:
      return Language::kPython;
    case Body::kPrintedBuffer:
      return Language::kJavaScript;
    case Body::kNone:
      break;
  }
  return std::nullopt;
}

}  // namespace tensorproto::literals
