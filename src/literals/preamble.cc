#include "literals/preamble.h"

#include <algorithm>
#include <array>

namespace tensorproto::literals {
namespace {

struct LanguageKeywords {
  Language language;
  std::string_view words;
};

// The first match is used, so words that are also likely names of variables come last.
constexpr std::array kLanguageKeywords{
    LanguageKeywords{Language::kJavaScript,
                     "Uint8Array Int8Array Uint8ClampedArray Buffer atob TextEncoder"},
    LanguageKeywords{Language::kRust, "u8 i8 Vec mut"},
    LanguageKeywords{Language::kC, "char unsigned uint8_t int8_t std BYTE constexpr"},
    LanguageKeywords{
        Language::kCSharp,
        "sbyte Byte readonly ReadOnlySpan Span Convert Encoding stackalloc FromBase64String"},
    LanguageKeywords{Language::kGo, "DecodeString"},
    LanguageKeywords{Language::kJava,
                     "byte final byteArrayOf Base64 HexFormat parseHexBinary String"},
    LanguageKeywords{Language::kPython, "bytearray fromhex unhexlify b64decode urlsafe_b64decode"},
    LanguageKeywords{Language::kJavaScript, "const var let"},
    LanguageKeywords{Language::kPython, "bytes np numpy"},
};

std::optional<Charset> detectCallCharset(const Token& word) {
  if (word.isWord("hex fromhex unhexlify a2b_hex fromHex FromHexString parseHex parseHexBinary")) {
    return Charset::kHex;
  }
  if (word.isWord("base64 Base64 b64decode urlsafe_b64decode atob fromBase64 FromBase64String")) {
    return Charset::kBase64;
  }
  // These start from the bytes of the literal, whatever module they are in.
  if (word.isWord("b64encode urlsafe_b64encode encodebytes EncodeToString encodeToString")) {
    return Charset::kLatin1;
  }
  if (word.isWord("Buffer TextEncoder UTF8 copyFromUtf8")) return Charset::kUtf8;
  return std::nullopt;
}

class PreambleReader {
 public:
  explicit PreambleReader(Lexer& lexer) : lexer_(lexer) {}

  Preamble read() {
    constexpr int kMaxTokens = 100;
    int count = 0;
    for (; count < kMaxTokens; ++count) {
      if (takeSize()) continue;
      result_.body = findBody(count == 0);
      if (result_.body != Body::kNone || !takeToken()) break;
    }
    if (!result_.language && keywordsIndex_ < kLanguageKeywords.size())
      result_.language = kLanguageKeywords[keywordsIndex_].language;
    result_.isEmpty = count == 0;
    const bool namesType = result_.language && count > 1 && !previous_.is(':');
    result_.isCode = count == 0 || assigns_ || namesType || previous_.isAnyOf("(&!]") ||
                     result_.language == Language::kGo;
    return result_;
  }

 private:
  [[nodiscard]] Body findBody(bool isFirst) const {
    if (lexer_->kind == TokenKind::kString) return Body::kString;
    if (lexer_->isAnyOf("[{")) return Body::kList;
    const Token next = lexer_.peek();
    if (lexer_->is('(')) {
      const bool isTuple =
          (next.kind == TokenKind::kNumber || next.is('-')) && previous_.kind != TokenKind::kWord;
      return isTuple || previous_.isWord("of byteArrayOf") ? Body::kList : Body::kNone;
    }
    if (!isFirst) return Body::kNone;
    if (lexer_->is('<') && next.isWord("Buffer")) return Body::kPrintedBuffer;
    if (lexer_->is('\\')) return Body::kEscapes;
    const bool startsValues = lexer_->kind == TokenKind::kNumber
                                  ? next.is(',') || next.kind == TokenKind::kEnd
                                  : lexer_->is('-') && next.kind == TokenKind::kNumber;
    return startsValues ? Body::kBareList : Body::kNone;
  }

  // Takes brackets that belong to a type: name[4], []byte, [u8; 4] and Uint8Array(4).
  bool takeSize() {
    const bool isPrinted = lexer_->is('(') && previous_.isWord("Uint8Array Int8Array Buffer");
    if (!lexer_->is('[') && !isPrinted) return false;
    Lexer lookahead = lexer_;
    lookahead.take();
    const bool isRust = lookahead->isWord("u8 i8");
    if (isRust) {
      lookahead.take();
      lookahead.accept(';');
    }
    Token size;
    if (lookahead->kind == TokenKind::kNumber) {
      size = lookahead.take();
    } else if (lookahead->kind == TokenKind::kWord || lookahead->text == "...") {
      lookahead.take();
    }
    if (!lookahead->is(isPrinted ? ')' : ']')) return false;
    const Token close = lookahead.take();
    const bool isGo = lookahead->isWord("byte uint8 int8");
    const bool followsName = previous_.kind == TokenKind::kWord && !previous_.isWord("return");
    if (!isRust && !isGo && !followsName) return false;
    if (isRust || isGo) result_.language = isRust ? Language::kRust : Language::kGo;
    if (size.kind == TokenKind::kNumber) result_.size = size;
    previous_ = close;
    lexer_ = lookahead;
    return true;
  }

  bool takeToken() {
    const Token& token = *lexer_;
    if (previous_.is('.') && token.isWord("Unicode BigEndianUnicode UTF32")) return false;
    if (token.kind == TokenKind::kWord) {
      const auto hasWord = [&](const LanguageKeywords& keywords) {
        return token.isWord(keywords.words);
      };
      keywordsIndex_ =
          std::min<size_t>(keywordsIndex_, std::ranges::find_if(kLanguageKeywords, hasWord) -
                                               kLanguageKeywords.begin());
      if (const auto charset = detectCallCharset(token)) result_.charset = charset;
    } else if (token.kind == TokenKind::kNumber) {
      // std::array<uint8_t, 4>, or an earlier statement such as `int size = 4;`.
      if (previous_.is(',') && lexer_.peek().is('>')) {
        result_.size = token;
      } else if (!previous_.isAnyOf("=(")) {
        return false;
      }
    } else if (token.is('=')) {
      assigns_ = true;
      result_.charset.reset();
      if (previous_.is(':')) result_.language = Language::kGo;
    } else if (token.is(';')) {
      result_.size = {};
    } else if (token.is('!') && previous_.kind == TokenKind::kWord) {
      result_.language = Language::kRust;
    } else if (!token.isAnyOf(":<>&*.,()")) {
      return false;
    }
    previous_ = lexer_.take();
    return true;
  }

  Lexer& lexer_;
  Preamble result_;
  Token previous_;
  size_t keywordsIndex_ = kLanguageKeywords.size();
  bool assigns_ = false;
};

}  // namespace

Preamble readPreamble(Lexer& lexer) { return PreambleReader(lexer).read(); }

bool isCastWord(const Token& token) {
  return token.isWord(
      "byte sbyte Byte BYTE char signed unsigned uint8_t int8_t uint8 int8 u8 i8 std static_cast "
      "unchecked as toByte");
}

}  // namespace tensorproto::literals
