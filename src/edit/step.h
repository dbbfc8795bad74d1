#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "text/path_parser.h"

// Interprets the segments of a path against a schema, for every encoding.
namespace tensorproto::edit {

using Segments = std::span<const PathSegment>;

enum class Operation : uint8_t { kRead, kSet, kAppend, kDelete };

// How a step selects among the values of its field.
enum class Selector : uint8_t { kAll, kIndex, kName, kKey };

struct Step {
  const PathSegment* segment = nullptr;
  // Both are null where the schema is unknown. `field` is also null for the content of an Any.
  const MessageType* owner = nullptr;
  const Field* field = nullptr;
  // Set if the step enters the content of an Any.
  const MessageType* contentType = nullptr;
  // The nesting depth of `owner`.
  uint32_t depth = 0;
  Selector selector = Selector::kAll;
  uint64_t index = 0;
  Value key = {};

  // Whether the step denotes all elements of a repeated field or a map.
  [[nodiscard]] bool isCollection() const {
    return field != nullptr && field->isRepeated && selector == Selector::kAll;
  }
  // These require `field`. For a map entry, they describe the entry's value.
  [[nodiscard]] const Field& getValueField() const {
    return selector == Selector::kKey ? field->message->value() : *field;
  }
  [[nodiscard]] const MessageType& getValueOwner() const {
    return selector == Selector::kKey ? *field->message : *owner;
  }
  // Returns the nesting depth of a message that is the step's value.
  [[nodiscard]] uint32_t getChildDepth() const {
    return depth + (selector == Selector::kKey ? 2 : 1);
  }
  // Returns the type of the step's value, or null if that is unknown or is not a message.
  [[nodiscard]] const MessageType* getChildType() const {
    return field != nullptr ? getValueField().message : contentType;
  }
};

// Sets the field and the selector of `step`, whose segment, owner and depth are set. It fails
// unless `operation` can continue from the step, or apply to it if `isLast`.
bool bindStep(Context& context, Operation operation, bool isLast, Step& step);

// Whether `segment` names a field of the content of the Any `owner`, rather than of `owner` itself.
// Errors and diffs write paths in that form.
bool isImplicitAnyStep(const MessageType* owner, const PathSegment& segment);

// Each of these records an error about `step`, and returns false.
bool failAtStep(Context& context, const Step& step, ErrorCode code, Fragments reason);
bool failMissingElement(Context& context, const Step& step, uint64_t elementCount);
bool failAmbiguousName(Context& context, const Step& step);
bool failEmptyAny(Context& context, const Step& step);

// Whether two values of the scalar, string or bytes field `field` are equal.
bool isEqualScalar(const Field& field, Value a, Value b);

}  // namespace tensorproto::edit
