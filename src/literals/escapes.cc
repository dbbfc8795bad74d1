#include "literals/escapes.h"

#include <algorithm>
#include <array>

#include "base/utf8.h"
#include "literals/characters.h"

namespace tensorproto::literals {
namespace {

struct DigitCount {
  uint8_t min;
  uint8_t max;
};

struct EscapeRules {
  const char* name;
  // The letters that denote one character, besides n, r, t, quotes and the backslash.
  std::string_view letters;
  DigitCount hex;
  DigitCount octal;
  // Whether \xff is that byte, and not the character U+00FF. Other characters are then UTF-8.
  bool holdsBytes;
};

// The rows follow the order of Language, starting at kC.
constexpr std::array<EscapeRules, 7> kRules{{
    {"C", "abefv?", {1, 255}, {1, 3}, true},
    {"Go", "abfv", {2, 2}, {3, 3}, true},
    {"Rust", "0", {2, 2}, {0, 0}, true},
    {"Java", "bfs", {0, 0}, {1, 3}, false},
    {"C#", "0abefv", {1, 4}, {0, 0}, false},
    {"JavaScript", "bfv", {2, 2}, {1, 3}, false},
    {"Python", "abfv", {2, 2}, {1, 3}, false},
}};

char decodeEscapeLetter(char letter) {
  constexpr std::string_view kLetters = "abefnrstv";
  const size_t index = kLetters.find(letter);
  if (index != std::string_view::npos) return "\a\b\x1b\f\n\r \t\v"[index];
  return letter == '0' ? '\0' : letter;
}

class StringReader {
 public:
  StringReader(Source& source, const Token& string, Language language, Charset charset, Buffer& out)
      : source_(source),
        string_(string),
        language_(language),
        rules_(kRules[static_cast<size_t>(language) - static_cast<size_t>(Language::kC)]),
        isPythonBytes_(language == Language::kPython && string.hasPrefix('b')),
        isUtf8_(rules_.holdsBytes ? string.quote != '\'' || language == Language::kC
                                  : charset == Charset::kUtf8 && !isPythonBytes_),
        rest_(string.content),
        out_(out) {}

  bool read() {
    if (!string_.isClosed) return fail("the string is never closed");
    const bool isRaw = string_.hasPrefix('r') || string_.prefix == "@" ||
                       (string_.quote == '`' && language_ == Language::kGo);
    if (isRaw && language_ == Language::kC) return fail("raw strings of C++ are not read");
    while (!rest_.empty()) {
      if (!isRaw) readCommonBytes();
      if (rest_.empty()) break;
      start_ = rest_.data();
      TRY(rest_[0] == '\\' && !isRaw ? readEscape() : readCharacter());
    }
    return true;
  }

 private:
  // Reads plain ASCII and \xHH, where that is one byte. Their order is unpredictable, so no branch
  // depends on it.
  void readCommonBytes() {
    if (rules_.hex.max != 2 || (isUtf8_ && !rules_.holdsBytes)) return;
    constexpr size_t kEscapeSize = 4;
    char* to = out_.reserve(rest_.size());
    std::string_view rest = rest_;
    while (rest.size() >= kEscapeSize) {
      const uint32_t first = static_cast<uint8_t>(rest[0]);
      const uint32_t high = getHexValue(rest[2]);
      const uint32_t low = getHexValue(rest[3]);
      const uint32_t escapeMask =
          0U -
          (((load<uint16_t>(rest.data()) ^ ('\\' | 'x' << 8)) | (high | low) >> 4) == 0 ? 1 : 0);
      // Any other backslash, and the characters up to $, need the general rules.
      const uint32_t character = first + (escapeMask & 1);
      if (character - '%' > '~' - '%' || character == '\\') break;
      *to++ = static_cast<char>((first & ~escapeMask) | (((high * 16) + low) & escapeMask));
      rest.remove_prefix(1 + (escapeMask & (kEscapeSize - 1)));
    }
    rest_ = rest;
    out_.advanceTo(to);
  }

  bool readCharacter() {
    if (isLineBreak(rest_[0])) {
      const size_t delimiterSize =
          string_.content.data() - string_.text.data() - string_.prefix.size();
      const bool spansLines = string_.quote == '`' || string_.prefix == "@" ||
                              language_ == Language::kRust ||
                              (language_ == Language::kPython && delimiterSize == 3);
      if (string_.quote != 0 && !spansLines) return fail("the line ends inside a string");
      skipLineBreak();
      return string_.quote == 0 || putByte('\n');
    }
    if (string_.quote == 0 && getSpaceSize(rest_) > 0) {
      return fail(
          "ambiguous space, which may or may not be a byte; remove it, or put quotes around the "
          "text");
    }
    if (string_.quote == '`' && language_ == Language::kJavaScript && rest_.starts_with("${")) {
      return fail("unexpected ${…} expression: expected a constant string");
    }
    if (string_.prefix == "@" && rest_.starts_with("\"\"")) rest_.remove_prefix(1);
    const auto [value, size] = decodeUtf8(rest_);
    if (size == 0) return fail("the string is not UTF-8");
    if (value >= 0x80 && string_.hasPrefix('b')) {
      return fail("a string of bytes holds only ASCII; write other bytes as \\x escapes");
    }
    rest_.remove_prefix(size);
    return putCharacter(value);
  }

  bool readEscape() {
    rest_.remove_prefix(1);
    if (rest_.empty()) return fail("the text ends inside an escape");
    const char letter = rest_[0];
    if (isLineBreak(letter)) {
      skipLineBreak();
      if (language_ == Language::kRust) rest_ = trimStart(rest_);
      return true;
    }
    if (parseHexDigit(letter) < 8 && rules_.octal.max > 0) {
      // Java and JavaScript stop before the value passes 255.
      const bool isShort =
          letter > '3' && (language_ == Language::kJava || language_ == Language::kJavaScript);
      return readCode(8, isShort ? DigitCount{1, 2} : rules_.octal);
    }
    if (letter == 'x' && rules_.hex.max > 0) {
      rest_.remove_prefix(1);
      return readCode(16, rules_.hex);
    }
    const bool hasLongForm = language_ != Language::kJavaScript && language_ != Language::kJava &&
                             language_ != Language::kRust;
    if (!isPythonBytes_ && (letter == 'u' || (letter == 'U' && hasLongForm))) return readUnicode();
    if (std::string_view("nrt\\'\"").contains(letter) || rules_.letters.contains(letter)) {
      rest_.remove_prefix(1);
      return putByte(decodeEscapeLetter(letter));
    }
    // JavaScript drops a backslash that it does not know, and Python keeps it.
    if (language_ == Language::kJavaScript) return true;
    if (language_ == Language::kPython && (isPythonBytes_ || letter != 'N')) return putByte('\\');
    const std::string_view character = rest_.substr(0, std::max(decodeUtf8(rest_).size, 1U));
    return source_.fail(start_, kInvalidLiteral,
                        {"\\", sanitizeText(character), " is not an escape in ", rules_.name});
  }

  bool readCode(unsigned base, DigitCount count) {
    uint32_t value = 0;
    TRY(readDigits(base, count, value));
    if (!rules_.holdsBytes && !isPythonBytes_) return putCharacter(value);
    return value > 0xff ? failTooLarge() : putByte(value);
  }

  bool readUnicode() {
    const uint8_t size = rest_[0] == 'u' ? 4 : 8;
    rest_.remove_prefix(1);
    uint32_t value = 0;
    if (rest_.starts_with('{')) {
      rest_.remove_prefix(1);
      TRY(readDigits(16, {1, 6}, value));
      if (!rest_.starts_with('}')) return fail("expected } to close the escape");
      rest_.remove_prefix(1);
    } else {
      TRY(readDigits(16, {size, size}, value));
    }
    if (value >> 10 == 0xd800 >> 10 && rest_.starts_with("\\u")) {
      rest_.remove_prefix(2);
      uint32_t low = 0;
      TRY(readDigits(16, {4, 4}, low));
      if (low >> 10 == 0xdc00 >> 10) value = 0x10000 + ((value & 0x3ff) << 10) + (low & 0x3ff);
    }
    return putCharacter(value);
  }

  bool readDigits(unsigned base, DigitCount count, uint32_t& value) {
    constexpr uint32_t kCodePointLimit = 0x110000;
    size_t size = 0;
    for (; size < count.max && size < rest_.size() && parseHexDigit(rest_[size]) < base; ++size) {
      value = std::min((value * base) + parseHexDigit(rest_[size]), kCodePointLimit);
    }
    rest_.remove_prefix(size);
    return size >= count.min || source_.fail(start_, kInvalidLiteral,
                                             {"the escape needs ", formatCount(count.min, "digit"),
                                              " in ", rules_.name});
  }

  bool putCharacter(uint32_t value) {
    if (!isUtf8_) return value > 0xff ? failTooLarge() : putByte(value);
    if (value > 0x10ffff || value >> 11 == 0xd800 >> 11)
      return fail(
          "invalid Unicode escape: expected a code point up to U+10FFFF that is not a surrogate");
    out_.advanceTo(encodeUtf8(out_.reserve(4), value));
    return true;
  }

  bool putByte(uint32_t value) {
    out_.append(static_cast<char>(value));
    return true;
  }

  void skipLineBreak() { rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1); }

  bool fail(std::string_view reason) { return source_.fail(start_, kInvalidLiteral, {reason}); }

  bool failTooLarge() {
    const std::string_view text(start_, rest_.data());
    return source_.fail(
        start_, kInvalidLiteral,
        {sanitizeText(text), " does not fit a byte",
         text.starts_with("\\x") ? concat({"; in ", rules_.name, ", \\x reads on past two digits"})
                                 : ""});
  }

  Source& source_;
  const Token& string_;
  Language language_;
  const EscapeRules& rules_;
  bool isPythonBytes_;
  bool isUtf8_;
  std::string_view rest_;
  // The position of the current character or escape.
  const char* start_ = string_.text.data();
  Buffer& out_;
};

}  // namespace

bool readString(Source& source, const Token& string, Language language, Charset charset,
                Buffer& out) {
  return StringReader(source, string, language, charset, out).read();
}

}  // namespace tensorproto::literals
