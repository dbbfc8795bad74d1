#pragma once

#include "message/message.h"
#include "text/lexer.h"

namespace tensorproto {

// Parses one value that is not a message. For an unknown enum value, it sets `unknownEnum` to the
// token and leaves `value` unset.
bool parseScalar(Context& context, Source& source, Lexer& lexer, const Field& field, Value& value,
                 std::string_view& unknownEnum);

// Parses the default that a proto2 field declares, which must not be empty.
bool parseDeclaredDefault(Context& context, const Field& field, Value& value);

// Skips one scalar value of an unknown field.
bool skipScalar(Lexer& lexer);

}  // namespace tensorproto
