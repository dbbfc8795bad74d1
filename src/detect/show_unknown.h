#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "detect/field_tree.h"
#include "literals/language.h"

namespace tensorproto::detect {

struct UnknownMessage {
  // If false, the input was binary protobuf or a byte literal, and names are field numbers.
  bool isText = false;
  std::optional<literals::Language> literal = {};
  std::vector<FieldTreeNode> nodes = {};
};

// Reads a message without a schema, and prints it to `text`. It tries text format, then a byte
// literal, then binary protobuf if `mayBeBinary`. `input` must be followed by kPadding zeros.
std::optional<UnknownMessage> readUnknownMessage(Context& context, std::string_view input,
                                                 bool mayBeBinary, Buffer& text);

}  // namespace tensorproto::detect
