#include "text/scalars.h"

#include <algorithm>
#include <limits>

#include "base/numbers.h"
#include "base/utf8.h"

namespace tensorproto {
namespace {

bool equalsIgnoringCase(std::string_view word, std::string_view lowerCase) {
  return std::ranges::equal(word, lowerCase, {}, [](char c) { return c | 0x20; });
}

class ScalarParser {
 public:
  ScalarParser(Source& source, Lexer& lexer, const Field& field)
      : source_(source), lexer_(lexer), field_(field), start_(lexer.position()) {}

  bool parseString(Context& context, Value& value) {
    if (!lexer_.atString()) {
      if (!isLetter(lexer_.peek()) && !lexer_.atNumber() && lexer_.peek() != '/') {
        return failExpected("a string in quotes");
      }
      return fail({field_.textName, " is a string, and needs quotes"});
    }
    std::string_view text;
    TRY(lexer_.readString(text));
    if (field_.kind == Kind::kBytes) {
      value.slice = Slice(context.arena.copy(text));
      return true;
    }
    return makeString(context, text, value) ||
           source_.fail(start_, kInvalidUtf8, {"the string is not UTF-8; save the file as UTF-8"});
  }

  bool parseInteger(uint64_t& bits) {
    const bool isNegative = lexer_.accept('-');
    if (!lexer_.atNumber()) return failExpected("an integer");
    NumberToken number;
    TRY(lexer_.readNumber(number));
    const std::string_view sign = isNegative ? "-" : "";
    if (!number.isInteger) {
      return fail({field_.textName, " takes an integer, not ", sign, sanitizeText(number.text)});
    }
    if (number.overflows || !field_.isInRange(number.value, isNegative)) {
      return fail(
          {sign, sanitizeText(number.text), " is out of range for ", getTraits(field_.kind).name});
    }
    literalText_ = {start_, number.text.data() + number.text.size()};
    bits = isNegative ? 0 - number.value : number.value;
    return true;
  }

  bool parseReal(uint64_t& bits) {
    const bool isNegative = lexer_.accept('-');
    double real = 0;
    if (lexer_.atNumber()) {
      NumberToken number;
      TRY(lexer_.readNumber(number));
      if (number.base != 10) return fail({field_.textName, " takes a decimal number"});
      real = parseDouble(number.text);
    } else if (const std::string_view word = lexer_.readIdentifier(); word.empty()) {
      return failExpected("a number");
    } else if (equalsIgnoringCase(word, "inf") || equalsIgnoringCase(word, "infinity")) {
      real = std::numeric_limits<double>::infinity();
    } else if (equalsIgnoringCase(word, "nan")) {
      real = std::numeric_limits<double>::quiet_NaN();
    } else {
      return fail({field_.textName, " takes a number, not ", sanitizeText(word)});
    }
    if (isNegative) real = -real;
    // A float is rounded from a double, as in protobuf.
    bits = field_.width == 8 ? std::bit_cast<uint64_t>(real)
                             : std::bit_cast<uint32_t>(static_cast<float>(real));
    return true;
  }

  bool parseBool(uint64_t& bits) {
    if (lexer_.atNumber()) return parseInteger(bits);
    const std::string_view word = lexer_.readIdentifier();
    if (word.empty()) return failExpected("true or false");
    bits = word == "true" || word == "True" || word == "t" ? 1 : 0;
    return bits == 1 || word == "false" || word == "False" || word == "f" ||
           fail({field_.textName, " takes true or false, not ", sanitizeText(word)});
  }

  bool parseEnum(uint64_t& bits, std::string_view& unknown) {
    const EnumType& type = *field_.enumeration;
    if (lexer_.atNumber() || lexer_.peek() == '-') {
      TRY(parseInteger(bits));
      if (!type.accepts(static_cast<int32_t>(bits))) unknown = literalText_;
      return true;
    }
    const std::string_view name = lexer_.readIdentifier();
    if (name.empty()) return failExpected(concat({"a name such as ", type.values.back().name}));
    const EnumValue* value = type.byName.get(name);
    if (value == nullptr) {
      unknown = name;
    } else {
      bits = value->number;
    }
    return true;
  }

 private:
  COLD bool fail(Fragments reason) { return source_.fail(start_, kInvalidText, reason); }

  COLD bool failExpected(std::string_view expected) {
    if (lexer_.atString()) return fail({field_.textName, " takes ", expected, ", without quotes"});
    if (lexer_.peek() == '[' && !field_.isRepeated) {
      return fail({field_.textName, " takes one value, not a list"});
    }
    return lexer_.failExpected({expected});
  }

  Source& source_;
  Lexer& lexer_;
  const Field& field_;
  const char* start_;
  std::string_view literalText_;
};

}  // namespace

bool parseScalar(Context& context, Source& source, Lexer& lexer, const Field& field, Value& value,
                 std::string_view& unknownEnum) {
  ScalarParser parser(source, lexer, field);
  switch (field.kind) {
    case Kind::kString:
    case Kind::kBytes:
      return parser.parseString(context, value);
    case Kind::kFloat:
    case Kind::kDouble:
      return parser.parseReal(value.bits);
    case Kind::kBool:
      return parser.parseBool(value.bits);
    case Kind::kEnum:
      return parser.parseEnum(value.bits, unknownEnum);
    default:
      return parser.parseInteger(value.bits);
  }
}

COLD bool parseDeclaredDefault(Context& context, const Field& field, Value& value) {
  // A descriptor holds a string's default unescaped.
  if (field.kind == Kind::kString) {
    value.slice = Slice(field.declaredDefault);
    return true;
  }
  const std::string_view quote = field.kind == Kind::kBytes ? "\"" : "";
  Source source(context, copySourceText(context.arena, {quote, field.declaredDefault, quote}));
  Lexer lexer(source);
  std::string_view unknownEnum;
  return parseScalar(context, source, lexer, field, value, unknownEnum);
}

bool skipScalar(Lexer& lexer) {
  if (lexer.atString()) {
    std::string_view text;
    return lexer.readString(text);
  }
  lexer.accept('-');
  NumberToken number;
  if (lexer.atNumber()) return lexer.readNumber(number);
  return !lexer.readIdentifier().empty() || lexer.failExpected({"a value"});
}

}  // namespace tensorproto
