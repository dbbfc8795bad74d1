#pragma once

#include <string>
#include <string_view>

#include "message/path.h"
#include "schema/types.h"
#include "syntax/source.h"

// Error reasons that text format and JSON share. Each says what to write instead.
namespace tensorproto {

// Selects the field names that a reason uses: &Field::textName or &Field::jsonName.
using Spelling = std::string_view Field::*;

// Reports that the message at `path` has no field `name`, with the nearest name or with the message
// that has the field.
std::string explainUnknownField(Source& source, const Path& path, std::string_view name,
                                Spelling spelling);

// Reports that `type` has no value `name`, with the nearest value and the list of values.
std::string explainUnknownEnumValue(const EnumType& type, std::string_view name);

// Shows the form of an Any. `name` is what the input has instead of a type URL: a type name, or the
// first field of the content.
std::string explainMissingTypeUrl(const Schema& schema, std::string_view name, Spelling spelling);

// Shows the message form of the shape, if `type` is TensorShapeProto or its Dim and `text` starts
// with a size or a list of sizes. Otherwise returns an empty string.
std::string explainShapeAsList(const MessageType& type, std::string_view text, Spelling spelling);

// Names the first character of `text` and its replacement, if editors or web pages commonly insert
// it, such as a curly quote. Otherwise returns an empty string.
std::string explainStrayCharacter(std::string_view text);

// Returns "expected X, but found Y" for the first token of `text`, or a more specific reason.
std::string explainUnexpected(std::string_view expected, std::string_view text);

// `line` runs from a string's opening quote to the end of its line.
std::string explainUnclosedString(std::string_view line);

// `text` starts after the backslash.
std::string explainInvalidEscape(std::string_view text);

}  // namespace tensorproto
