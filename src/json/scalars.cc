#include "json/scalars.h"

#include <cmath>
#include <limits>

#include "base/base64.h"
#include "base/numbers.h"
#include "base/utf8.h"
#include "json/number.h"

namespace tensorproto {

bool JsonScalars::parse(const Field& field, std::string_view name, Value& value,
                        std::string_view& unknownEnum) {
  name_ = name;
  start_ = lexer_.position();
  std::string_view text;
  switch (field.kind) {
    case Kind::kString:
      return readQuoted("a string in double quotes", text) && toString(text, value);
    case Kind::kBytes:
      return parseBytes(value);
    case Kind::kBool:
      return parseBool(value);
    case Kind::kEnum:
      return parseEnum(field, value, unknownEnum);
    case Kind::kFloat:
    case Kind::kDouble:
      return readNumber("a number", text) && toReal(field, text, value);
    default:
      return readNumber("an integer", text) && toInteger(field, text, value);
  }
}

bool JsonScalars::parseKey(const Field& field, std::string_view text, const char* start,
                           Value& value) {
  name_ = "the map key";
  start_ = start;
  if (field.kind == Kind::kString) return toString(text, value);
  if (field.kind != Kind::kBool) return toInteger(field, text, value);
  value.bits = text == "true" ? 1 : 0;
  return value.bits == 1 || text == "false" || failWithValue("true or false", text);
}

bool JsonScalars::skip() {
  std::string_view text;
  if (lexer_.peek() == '"') return lexer_.readString(text);
  if (lexer_.acceptNull() || lexer_.acceptWord("true") || lexer_.acceptWord("false")) return true;
  if (!lexer_.atNumber()) return lexer_.failExpected({"a value"});
  const char* const start = lexer_.position();
  text = lexer_.readNumber();
  return isJsonNumber(text) ||
         source_.fail(start, kInvalidJson, {sanitizeText(text), " is not a number in JSON"});
}

[[gnu::noinline]] bool JsonScalars::readQuoted(std::string_view expected, std::string_view& text) {
  return lexer_.peek() == '"' ? lexer_.readString(text) : failExpected(expected);
}

bool JsonScalars::readNumber(std::string_view expected, std::string_view& text) {
  if (!lexer_.atNumber()) return readQuoted(expected, text);
  text = lexer_.readNumber();
  return true;
}

bool JsonScalars::parseBytes(Value& value) {
  std::string_view text;
  TRY(readQuoted("base64 in double quotes", text));
  uint8_t* bytes = context_.arena.allocate(getBase64DecodeCapacity(text.size()));
  const auto [size, invalidCharacter] = decodeBase64(text, bytes);
  value.slice = Slice(Bytes(bytes, size));
  if (invalidCharacter == nullptr) return true;
  const std::string_view rest = text.substr(invalidCharacter - text.data());
  return source_.fail(start_, kInvalidJson,
                      {name_, " is bytes, which JSON writes as base64, but the value ",
                       rest.empty() ? "has one character too many"
                                    : concat({"has \"", sanitizeText(rest, 12), "\""})});
}

bool JsonScalars::parseBool(Value& value) {
  value.bits = lexer_.acceptWord("true") ? 1 : 0;
  return value.bits == 1 || lexer_.acceptWord("false") ||
         failExpected(lexer_.peek() == '"' ? "true or false, without quotes" : "true or false");
}

bool JsonScalars::parseEnum(const Field& field, Value& value, std::string_view& unknown) {
  const EnumType& type = *field.enumeration;
  value.bits = 0;
  if (type.isNull && lexer_.acceptNull()) return true;
  std::string_view text;
  TRY(readNumber("a value's name in double quotes", text));
  if (const EnumValue* named = type.byName.get(text)) {
    value.bits = named->number;
    return true;
  }
  if (*start_ != '"' || isJsonNumber(text)) {
    TRY(toInteger(field, text, value));
    if (type.accepts(static_cast<int32_t>(value.bits))) return true;
  }
  unknown = text.empty() ? "\"\"" : text;
  return true;
}

bool JsonScalars::toString(std::string_view text, Value& value) {
  return makeString(context_, text, value) ||
         source_.fail(start_, kInvalidUtf8, {"the string is not UTF-8; save the file as UTF-8"});
}

bool JsonScalars::toInteger(const Field& field, std::string_view text, Value& value) {
  const Magnitude magnitude =
      isJsonNumber(text) ? parseMagnitude(text) : Magnitude{.isInteger = false};
  if (!magnitude.isInteger) return failWithValue("an integer", text);
  const bool isNegative = text[0] == '-' && magnitude.value != 0;
  value.bits = isNegative ? 0 - magnitude.value : magnitude.value;
  return (!magnitude.overflows && field.isInRange(magnitude.value, isNegative)) ||
         failRange(field, text);
}

bool JsonScalars::toReal(const Field& field, std::string_view text, Value& value) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const bool isNumber = isJsonNumber(text);
  double real = std::numeric_limits<double>::quiet_NaN();
  if (isNumber) {
    real = parseDouble(text);
  } else if (text == "Infinity" || text == "-Infinity") {
    real = text[0] == '-' ? -kInfinity : kInfinity;
  } else if (text != "NaN") {
    return failWithValue(R"(a number, "NaN", "Infinity" or "-Infinity")", text);
  }
  // A float is rounded from a double, as in protobuf.
  const auto narrow = static_cast<float>(real);
  value.bits = field.width == 8 ? std::bit_cast<uint64_t>(real) : std::bit_cast<uint32_t>(narrow);
  return !isNumber || std::isfinite(field.width == 8 ? real : narrow) || failRange(field, text);
}

bool JsonScalars::failExpected(std::string_view expected) {
  if (lexer_.peek() == '[') {
    return source_.fail(start_, kInvalidJson, {name_, " takes ", expected, ", not a list"});
  }
  return lexer_.failExpected({expected, " for ", name_});
}

bool JsonScalars::failWithValue(std::string_view expected, std::string_view text) {
  const char* quote = *start_ == '"' ? "\"" : "";
  return source_.fail(start_, kInvalidJson,
                      {name_, " takes ", expected, ", not ", quote, sanitizeText(text), quote});
}

bool JsonScalars::failRange(const Field& field, std::string_view text) {
  return source_.fail(start_, kInvalidJson,
                      {sanitizeText(text), " is out of range for ", getTraits(field.kind).name});
}

}  // namespace tensorproto
