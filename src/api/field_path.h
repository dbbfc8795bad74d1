#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/message_state.h"

namespace tensorproto::api {

// One field of a path with its subscript, and what the message has there.
struct PathStep {
  const Field* field = nullptr;
  // The message that has `field`. Where that is absent, it is a temporary empty message.
  MessageRef owner = {};
  bool hasSubscript = false;
  // For a map subscript, a temporary entry that has only the key.
  MessageRef keyEntry = {};
  // The index of the element or entry. For an absent key, the index at which to insert it.
  uint64_t index = 0;
  // The singular value, element or map value, if it is present.
  std::optional<Value> value = {};
  // The path up to and including the subscript.
  std::string_view text = {};

  // The field that determines the type of `value`.
  [[nodiscard]] const Field& getValueField() const {
    return keyEntry ? field->message->value() : *field;
  }
  // Whether the step denotes all elements of a repeated field or a map.
  [[nodiscard]] bool isCollection() const { return field->isRepeated && !hasSubscript; }
};

using FieldPath = std::vector<PathStep>;

// Parses `text`, and looks up each step in `root` without modifying it.
bool resolvePath(Context& context, MessageRef root, std::string_view text, FieldPath& path);

// Fails if `path` selects an absent list element.
bool checkElementsExist(Context& context, const FieldPath& path);
// Fails if `path` selects an absent list element or map entry.
bool checkSubscriptsExist(Context& context, const FieldPath& path);

// Returns the message at the path `text`, or `root` if `text` is empty.
MessageRef findMessage(Context& context, MessageRef root, std::string_view text);

// Returns the schema type of `field`'s values, such as "int32" or "tensorflow.GPUOptions".
std::string_view getTypeName(const Field& field);

// Records that `step` is not the `expected` kind of field, and returns false.
bool failWrongField(Context& context, const PathStep& step, std::string_view expected);

// Sets the path of the recorded error, unless it has one, and returns the error.
std::unexpected<Error> takePathError(Context& context, std::string_view text);

// Returns `operation(context, path)` for the path `text` in `state`.
template <typename T, typename Operation>
Result<T> runWithPath(const MessageState& state, std::string_view text, Operation operation) {
  return runCall(state.limits, [&](Context& context) -> Result<T> {
    FieldPath path;
    if (resolvePath(context, state.root, text, path)) {
      if constexpr (std::is_void_v<T>) {
        if (operation(context, path)) return {};
      } else if (std::optional<T> result = operation(context, path)) {
        return std::move(*result);
      }
    }
    return takePathError(context, text);
  });
}

}  // namespace tensorproto::api
