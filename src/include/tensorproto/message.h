#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensorproto/field_value.h"
#include "tensorproto/limits.h"
#include "tensorproto/result.h"

namespace tensorproto {

namespace api {
struct MessageState;
}

// Options for reading text format and JSON.
struct ReadOptions {
  // Skips the fields and enum values that the schema does not define. By default they are errors.
  bool ignoreUnknown = false;
  Limits limits = {};
};

// Options for writing text format and JSON.
struct PrintOptions {
  // Omits unknown fields. By default text format prints them by number, and JSON fails.
  bool ignoreUnknown = false;
  // JSON only: the spaces for each nesting level, 0 to 10. With 0 the output is one line.
  uint32_t indent = 0;
  // JSON only: uses the schema's field names instead of their lowerCamelCase forms.
  bool protoNames = false;
  // JSON only: also prints the fields without presence that have their default value.
  bool emitDefaults = false;
};

// A protobuf message of any type. It owns its values, and a copy is independent of the original.
// It keeps the Limits that it was created with. Several threads may call const members at once. A
// moved-from message may only be assigned to or destroyed.
//
// A path consists of schema field names, `[0]` for an element and `["key"]` for a map entry, as in
// `node[3].attr["T"].type`. In a list of uniquely named messages, `["name"]` selects by name. An
// extension is written as `[its.full.name]`. A modification that fails leaves the message
// unchanged.
class Message {
 public:
  explicit Message(std::unique_ptr<api::MessageState> state);
  Message(const Message& other);
  Message(Message&& other) noexcept;
  Message& operator=(const Message& other);
  Message& operator=(Message&& other) noexcept;
  ~Message();

  // The full name, such as "tensorflow.ConfigProto".
  [[nodiscard]] std::string_view typeName() const;

  // Returns binary protobuf. Equal messages give equal bytes. Fails if a proto2 `required` field is
  // absent, or if the size exceeds maxMessageBytes.
  [[nodiscard]] Result<std::vector<std::byte>> tryEncode() const;
  // Returns tryEncode().value(), so it throws std::bad_expected_access<Error> in those two cases.
  [[nodiscard]] std::vector<std::byte> encode() const;
  [[nodiscard]] Result<std::string> toText(const PrintOptions& options = {}) const;
  [[nodiscard]] Result<std::string> toJson(const PrintOptions& options = {}) const;

  // Returns a copy of the value at `path`. An unset field gives its default; an absent element or
  // map entry is an error. An enum is readable as its number, or as its name in a std::string.
  template <FieldType T>
  [[nodiscard]] Result<T> get(std::string_view path) const;
  // Returns whether `path` has a value that would be encoded. Fails if `path` is invalid.
  [[nodiscard]] Result<bool> tryHas(std::string_view path) const;
  // Returns tryHas(path).value(). It is a plain bool, so that `if (has(path))` tests the value.
  [[nodiscard]] bool has(std::string_view path) const;
  // Returns the element count of a repeated field or a map.
  [[nodiscard]] Result<size_t> size(std::string_view path) const;
  // Returns the keys of a map in ascending order. Integer and bool keys are formatted as in a path.
  [[nodiscard]] Result<std::vector<std::string>> getKeys(std::string_view path) const;

  // Sets a singular field, an existing element or a map entry, and creates the messages and map
  // entries that contain it. A message that is assigned to a google.protobuf.Any field is packed.
  [[nodiscard]] Result<void> set(std::string_view path, const FieldValue& value);
  // These replace all elements of a repeated field.
  [[nodiscard]] Result<void> set(std::string_view path, std::initializer_list<FieldValue> values) {
    return setElements(path, values);
  }
  template <std::ranges::contiguous_range Values>
    requires(!std::convertible_to<const Values&, FieldValue> &&
             std::convertible_to<std::ranges::range_reference_t<const Values>, FieldValue>)
  [[nodiscard]] Result<void> set(std::string_view path, const Values& values) {
    return setElements(
        path, std::vector<FieldValue>(std::ranges::begin(values), std::ranges::end(values)));
  }
  // Adds an element to the end of a repeated field.
  [[nodiscard]] Result<void> append(std::string_view path, const FieldValue& value);
  // Unsets a field, or removes an element or a map entry.
  [[nodiscard]] Result<void> clear(std::string_view path);

  // Returns the message in the google.protobuf.Any at `path`, or in this Any if `path` is empty.
  [[nodiscard]] Result<Message> unpackAny(std::string_view path = {}) const;

  // Messages are equal if their type names and encodings are equal, so a NaN equals itself.
  [[nodiscard]] bool operator==(const Message& other) const;

 private:
  friend struct api::MessageState;

  Result<void> setElements(std::string_view path, std::span<const FieldValue> values);

  std::unique_ptr<api::MessageState> state_;
};

// Returns `key` quoted and escaped for a path, as in "feature[" + quoteKey(name) + "]".
[[nodiscard]] std::string quoteKey(std::string_view key);

// These use the built-in schemas; TypeRegistry has the same functions for other schemas. `typeName`
// is a full name, or a suffix that identifies one type, such as "ConfigProto".
[[nodiscard]] Result<Message> createMessage(std::string_view typeName, const Limits& limits = {});
[[nodiscard]] Result<Message> decodeMessage(std::string_view typeName,
                                            std::span<const std::byte> bytes,
                                            const Limits& limits = {});
[[nodiscard]] Result<Message> parseText(std::string_view typeName, std::string_view text,
                                        const ReadOptions& options = {});
[[nodiscard]] Result<Message> parseJson(std::string_view typeName, std::string_view json,
                                        const ReadOptions& options = {});

}  // namespace tensorproto
