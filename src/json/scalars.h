#pragma once

#include <string_view>

#include "json/lexer.h"
#include "message/message.h"

namespace tensorproto {

// Parses JSON values that are not messages.
class JsonScalars {
 public:
  JsonScalars(Context& context, Source& source, JsonLexer& lexer)
      : context_(context), source_(source), lexer_(lexer) {}

  // For an unknown enum value, sets `unknownEnum` to the token and leaves `value` unset.
  // `name` is the field name for error messages.
  bool parse(const Field& field, std::string_view name, Value& value,
             std::string_view& unknownEnum);
  // Converts `text`, the string at `start`, to a map key.
  bool parseKey(const Field& field, std::string_view text, const char* start, Value& value);
  // Skips one scalar value of an unknown field.
  bool skip();

 private:
  bool readQuoted(std::string_view expected, std::string_view& text);
  bool readNumber(std::string_view expected, std::string_view& text);
  bool parseBytes(Value& value);
  bool parseBool(Value& value);
  bool parseEnum(const Field& field, Value& value, std::string_view& unknown);
  bool toString(std::string_view text, Value& value);
  bool toInteger(const Field& field, std::string_view text, Value& value);
  bool toReal(const Field& field, std::string_view text, Value& value);
  COLD bool failExpected(std::string_view expected);
  COLD bool failWithValue(std::string_view expected, std::string_view text);
  COLD bool failRange(const Field& field, std::string_view text);

  Context& context_;
  Source& source_;
  JsonLexer& lexer_;
  // The field name and the position of the current value.
  std::string_view name_;
  const char* start_ = nullptr;
};

}  // namespace tensorproto
