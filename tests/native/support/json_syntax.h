#pragma once

#include <string_view>

namespace tensorproto::test {

// A validator for the RFC 8259 grammar, which libprotobuf does not enforce. It shares no code with
// the core.
class JsonSyntax {
 public:
  static bool isJson(std::string_view text) {
    JsonSyntax syntax(text);
    return syntax.parseValue() && syntax.remaining_.empty();
  }
  static bool isNumber(std::string_view text) {
    JsonSyntax syntax(text);
    return syntax.parseNumber() && syntax.remaining_.empty();
  }

 private:
  explicit JsonSyntax(std::string_view text) : remaining_(text) {}

  bool parseValue() {
    skipWhitespace();
    const bool isValue = acceptCharacter("{")    ? parseItems("}")
                         : acceptCharacter("[")  ? parseItems("]")
                         : acceptCharacter("\"") ? parseStringBody()
                                                 : acceptToken("true") || acceptToken("false") ||
                                                       acceptToken("null") || parseNumber();
    return isValue && skipWhitespace();
  }

  bool parseItems(std::string_view closer) {
    if (skipWhitespace() && acceptCharacter(closer)) return true;
    do {
      const auto parseKey = [&] {
        return skipWhitespace() && acceptCharacter("\"") && parseStringBody() && skipWhitespace();
      };
      if (closer == "}" && !(parseKey() && acceptCharacter(":"))) return false;
      if (!parseValue()) return false;
    } while (acceptCharacter(","));
    return acceptCharacter(closer);
  }

  bool parseStringBody() {
    const auto acceptHexDigit = [&] { return acceptCharacter("0123456789abcdefABCDEF"); };
    while (!acceptCharacter("\"")) {
      if (remaining_.empty() || static_cast<unsigned char>(remaining_[0]) < ' ') return false;
      if (!acceptCharacter("\\")) {
        remaining_.remove_prefix(1);
      } else if (!acceptCharacter("\"\\/bfnrt") &&
                 !(acceptCharacter("u") && acceptHexDigit() && acceptHexDigit() &&
                   acceptHexDigit() && acceptHexDigit())) {
        return false;
      }
    }
    return true;
  }

  bool parseNumber() {
    acceptCharacter("-");
    if (!acceptCharacter("0") && !parseDigits()) return false;
    if (acceptCharacter(".") && !parseDigits()) return false;
    if (!acceptCharacter("eE")) return true;
    acceptCharacter("+-");
    return parseDigits();
  }

  bool parseDigits() { return skipCharacters("0123456789") > 0; }
  bool skipWhitespace() {
    skipCharacters(" \t\r\n");
    return true;
  }
  size_t skipCharacters(std::string_view characters) {
    size_t count = 0;
    while (acceptCharacter(characters)) ++count;
    return count;
  }
  bool acceptCharacter(std::string_view characters) {
    return !remaining_.empty() && characters.contains(remaining_[0]) &&
           acceptToken(remaining_.substr(0, 1));
  }
  bool acceptToken(std::string_view text) {
    if (!remaining_.starts_with(text)) return false;
    remaining_.remove_prefix(text.size());
    return true;
  }

  std::string_view remaining_;
};

}  // namespace tensorproto::test
