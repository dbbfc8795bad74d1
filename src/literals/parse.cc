#include "literals/parse.h"

#include "literals/digits.h"
#include "literals/escapes.h"
#include "literals/guess.h"
#include "literals/list.h"
#include "literals/preamble.h"
#include "syntax/source.h"

namespace tensorproto::literals {
namespace {

bool reportError(Source& source, std::optional<LiteralError> error) {
  return !error || source.fail(error->position, kInvalidLiteral, {error->reason});
}

bool isDigitEncoding(std::optional<Charset> charset) {
  return charset == Charset::kHex || charset == Charset::kBase64;
}

// `name` is an argument such as 'hex', "utf-8" or ISO_8859_1.
std::optional<Charset> parseCharsetName(std::string_view name) {
  std::string key;
  for (const char c : name.substr(0, 20)) {
    if ((isLetter(c) && c != '_') || isDigit(c)) key += static_cast<char>(c | 0x20);
  }
  if (key == "hex") return Charset::kHex;
  if (isOneOf(key, "base64 base64url")) return Charset::kBase64;
  if (key == "utf8") return Charset::kUtf8;
  if (isOneOf(key, "latin1 binary iso88591 ascii usascii")) return Charset::kLatin1;
  return std::nullopt;
}

// Reads source code: a preamble, the literal, and what may follow without changing its bytes.
class CodeReader {
 public:
  CodeReader(Source& source, Language language, Buffer& out)
      : source_(source),
        text_(trim({source.begin(), source.end()})),
        lexer_(text_),
        preamble_(readPreamble(lexer_)),
        language_(language),
        charset_(preamble_.charset.value_or(Charset::kLatin1)),
        out_(out) {}

  bool read() {
    switch (preamble_.body) {
      case Body::kList:
      case Body::kBareList:
        TRY(readList(source_, lexer_, language_, preamble_.isEmpty && lexer_->is('['), out_));
        TRY(readEndOfExpression());
        return checkSize(preamble_.size) && readLength();
      case Body::kString:
        return readStrings() && checkSize(preamble_.size) && readLength();
      case Body::kEscapes:
        return readEscapes();
      case Body::kPrintedBuffer:
        return readPrintedBuffer();
      case Body::kNone:
        break;
    }
    return failAtToken(source_, *lexer_, "a list of bytes or a string");
  }

 private:
  [[nodiscard]] std::string_view rest() const {
    return {lexer_->text.data(), text_.data() + text_.size()};
  }

  bool readEscapes() {
    const Token string{.text = rest(), .prefix = {}, .content = rest(), .isClosed = true};
    return readString(source_, string, language_, charset_, out_);
  }

  bool readPrintedBuffer() {
    const Token open = lexer_.take();
    lexer_.take();
    const std::string_view digits = rest();
    if (digits.ends_with('>')) {
      return reportError(source_, readHex(digits.substr(0, digits.size() - 1), out_));
    }
    return source_.fail(open.text.data(), kInvalidLiteral, {"the < is never closed"});
  }

  static Token takeString(Lexer& lexer) {
    const Token string = lexer.take();
    if (lexer->is('+') && lexer.peek().kind == TokenKind::kString) lexer.take();
    return string;
  }

  // What follows the strings may name their charset, so it is read first.
  bool readStrings() {
    Lexer strings = lexer_;
    const char* start = lexer_->text.data();
    while (lexer_->kind == TokenKind::kString) takeString(lexer_);
    const bool isValidEnd = readEndOfExpression();
    const bool holdsDigits = isDigitEncoding(charset_);
    Buffer digits;
    while (strings->kind == TokenKind::kString) {
      TRY(readString(source_, takeString(strings), language_, charset_,
                     holdsDigits ? digits : out_));
    }
    if (!isValidEnd || !holdsDigits) return isValidEnd;
    const auto error = (charset_ == Charset::kHex ? readHex : readBase64)(digits.text(), out_);
    if (!error) return true;
    // The location is exact if the first string has no escapes.
    const std::string_view content = Lexer({start, source_.end()})->content;
    const std::string_view validPrefix(digits.text().data(), error->position);
    return source_.fail(
        content.starts_with(validPrefix) ? content.data() + validPrefix.size() : start,
        kInvalidLiteral, {error->reason});
  }

  // Closing parentheses, conversions that keep the bytes, and the name of a charset.
  bool readEndOfExpression() {
    bool decodes = false;
    for (Token previous; lexer_->kind != TokenKind::kEnd; previous = lexer_.take()) {
      const bool isString = lexer_->kind == TokenKind::kString;
      const auto named = parseCharsetName(isString ? lexer_->content : lexer_->text);
      decodes |= lexer_->isWord("decode");
      // Buffer.from(text, "hex") reads digits, but .hex() would write them.
      const bool mayName = isDigitEncoding(named) ? isString && (previous.is(',') || decodes)
                                                  : previous.isAnyOf("(,.=");
      if (named && mayName) {
        charset_ = *named;
      } else if (lexer_->isWord("encode getBytes u8")) {
        charset_ = Charset::kUtf8;
      } else if (lexer_->is(';')) {
        break;
      } else if (!lexer_->isAnyOf("(),.=?") &&
                 !lexer_->isWord("to_vec to_owned into as_slice as_ref as_bytes unwrap buffer "
                                 "ToArray tobytes decode dtype np numpy uint8 int8 encoding "
                                 "StandardCharsets as const s sv")) {
        return failAtToken(source_, *lexer_, "the end of the literal");
      }
    }
    return true;
  }

  // A second declaration may give the length, as `xxd -i` writes it.
  bool readLength() {
    while (lexer_.accept(';')) {
    }
    if (lexer_->kind == TokenKind::kEnd) return true;
    const Token first = *lexer_;
    Token name;
    while (lexer_->kind == TokenKind::kWord || lexer_->is(':')) name = lexer_.take();
    if (name.kind == TokenKind::kWord && lexer_.accept('=')) {
      if (lexer_->kind == TokenKind::kNumber) {
        TRY(checkSize(lexer_.take(), false));
      } else if (lexer_->isWord("sizeof")) {
        while (lexer_->kind == TokenKind::kWord || lexer_->isAnyOf("()")) lexer_.take();
      }
      lexer_.accept(';');
      if (lexer_->kind == TokenKind::kEnd) return true;
    }
    return source_.fail(first.text.data(), kInvalidLiteral,
                        {"more code follows the literal, and could change it; remove it"});
  }

  bool checkSize(const Token& size, bool isArraySize = true) {
    if (size.kind != TokenKind::kNumber) return true;
    const auto declared = parseInteger(size.text, language_);
    if (!declared) return failAtToken(source_, size, "a size");
    const bool endsInNull =
        isArraySize && language_ == Language::kC && preamble_.body == Body::kString;
    if (*declared == out_.size() || (endsInNull && *declared == out_.size() + 1)) return true;
    const bool pads = isArraySize && *declared > out_.size() &&
                      (language_ == Language::kC || language_ == Language::kGo);
    return source_.fail(
        size.text.data(), kInvalidLiteral,
        {"the array is declared as ", formatCount(*declared, "byte"), " but lists ", out_.size(),
         pads ? concat({"; ", language_ == Language::kC ? "C" : "Go",
                        " pads it with zeros, which TensorFlow rejects"})
              : ""});
  }

  Source& source_;
  std::string_view text_;
  Lexer lexer_;
  Preamble preamble_;
  Language language_;
  Charset charset_;
  Buffer& out_;
};

bool failUnknown(Source& source, std::string_view text) {
  for (const std::string_view quote : {"“", "‘", "’"}) {
    const size_t position = text.substr(0, 200).find(quote);
    if (position != std::string_view::npos)
      return failAtToken(source, *Lexer(text.substr(position)), "");
  }
  return source.fail(trimStart(text).data(), kInvalidLiteral,
                     {"the input is not hex, base64, or an array or string of bytes; ",
                      "name its language to locate the error"});
}

}  // namespace

bool parseBytes(Context& context, std::string_view text, std::optional<Language> language,
                Buffer& out) {
  Source source(context, text);
  TRY(source.checkEncoding());
  text = source.text();
  if (!language) language = guessLanguage(text);
  if (!language) return failUnknown(source, text);
  if (language == Language::kHex) return reportError(source, readHex(text, out));
  if (language == Language::kBase64) return reportError(source, readBase64(text, out));
  return CodeReader(source, *language, out).read();
}

}  // namespace tensorproto::literals
