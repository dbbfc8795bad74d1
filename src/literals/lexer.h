#pragma once

#include <cstdint>
#include <string_view>

#include "literals/characters.h"

namespace tensorproto::literals {

enum class TokenKind : uint8_t { kEnd, kWord, kNumber, kString, kSymbol };

struct Token {
  TokenKind kind = TokenKind::kEnd;
  std::string_view text;

  // For a string, these are the letters before its quote and the text between its quotes.
  std::string_view prefix;
  std::string_view content;
  char quote = 0;
  bool isClosed = false;

  [[nodiscard]] bool is(char symbol) const {
    return kind == TokenKind::kSymbol && text[0] == symbol;
  }
  [[nodiscard]] bool isAnyOf(std::string_view symbols) const {
    return kind == TokenKind::kSymbol && symbols.contains(text[0]);
  }
  [[nodiscard]] bool isWord(std::string_view list) const {
    return kind == TokenKind::kWord && isOneOf(text, list);
  }
  [[nodiscard]] bool hasPrefix(char lowerCase) const {
    return prefix.contains(lowerCase) || prefix.contains(static_cast<char>(lowerCase - 0x20));
  }
};

// Tokenizes the syntax that the languages share, and skips comments. Copy it for lookahead.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) { take(); }

  const Token& operator*() const { return token_; }
  const Token* operator->() const { return &token_; }
  [[nodiscard]] Token peek() const;

  // Returns the text from the current token on.
  [[nodiscard]] std::string_view getRemainingText() const {
    return {token_.text.data(), rest_.data() + rest_.size()};
  }

  Token take();
  bool accept(char symbol);

 private:
  void skipSpaceAndComments();
  size_t measureString(size_t prefixSize);
  [[nodiscard]] size_t measureWord() const;

  std::string_view rest_;
  Token token_;
};

}  // namespace tensorproto::literals
