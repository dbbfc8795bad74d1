#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "edit/step.h"

// Checks the value of an edit, and converts it to the form that an editor needs.
namespace tensorproto::edit {

enum class ValueForm : uint8_t {
  // The elements of a list in the flat form, which have been checked against the field.
  kFlat,
  // Text format, whose tokens are written as they are.
  kRaw,
  // A command-line argument: the content of a string or bytes field, and otherwise like kRaw.
  kArgument,
  // Text format that was generated for a field without a schema.
  kGenerated,
};

struct Edit {
  Operation operation = Operation::kRead;
  ValueForm form = ValueForm::kFlat;
  std::string_view value = {};
};

struct ValueSources {
  // The text format of each element. Where a single value is expected, there is exactly one.
  std::vector<std::string> elements = {};
  // Whether the value was given as a list.
  bool isList = false;
  // Whether the tokens are the user's own, so that their spelling must be kept.
  bool isVerbatim = false;
};

// Without a schema, `neighbor` is the source of an existing value of the field, or is empty. It
// decides whether a word is a string or an enum value.
bool convertToSources(Context& context, const Edit& edit, const Step& step,
                      std::string_view neighbor, ValueSources& sources);

// Requires `step.field`.
bool convertToValues(Context& context, const Edit& edit, const Step& step,
                     std::vector<Value>& values);

}  // namespace tensorproto::edit
