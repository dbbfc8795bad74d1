#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "schema/kind.h"
#include "schema/name_map.h"

namespace tensorproto {

class Schema;
struct MessageType;

// The google.protobuf types that have a special JSON representation.
enum class WellKnown : uint8_t {
  kNone,
  kAny,
  kTimestamp,
  kDuration,
  kFieldMask,
  kValue,
  // The wrappers, Struct and ListValue, each of which is represented by its only field.
  kWrapper,
};

struct EnumValue {
  std::string_view name;
  int32_t number;
};

struct EnumType {
  std::string_view fullName;
  // The values in declaration order. The first is the default.
  std::span<const EnumValue> values;
  // The values sorted by number. Among aliases, only the first declared is included.
  std::span<const EnumValue*> sorted;
  NameMap<EnumValue> byName;
  // A closed enum, as in proto2, accepts only its declared numbers.
  bool isClosed;
  // Whether this is google.protobuf.NullValue, which is null in JSON.
  bool isNull;

  [[nodiscard]] const EnumValue* findByNumber(int32_t number) const;
  [[nodiscard]] bool accepts(int32_t number) const {
    return !isClosed || findByNumber(number) != nullptr;
  }
};

struct Field;

struct Oneof {
  std::string_view name;
  std::span<const Field*> members;
};

// The branch that a field takes in the binary encoder and decoder. Only common fields have their
// own.
enum class Codec : uint8_t {
  // A singular integer without zigzag encoding, or an open enum.
  kInteger,
  kBool,
  kString,
  kBytes,
  kMessage,
  kStringList,
  kBytesList,
  kMessageList,
  kMap,
  // A packed list of fixed-width numbers, or of integers without zigzag encoding.
  kPackedFixed,
  kPackedInteger,
  kOther,
};

struct Field {
  uint32_t number;
  // The tag that the encoder writes.
  uint32_t tag;
  // The index of this field in `MessageType::fields`.
  uint32_t index;
  // The index of this field's slot in a message. Adjacent members of a oneof share one.
  uint32_t slotIndex;
  Kind kind;
  Codec codec;
  // Copies of the kind's traits, which save a lookup in hot loops.
  WireType wireType;
  uint8_t width;
  bool isSignedInteger;
  bool isRepeated;
  bool isPacked;
  bool isMap;
  // Whether an explicitly set default value is distinct from an absent value.
  bool hasPresence;
  bool isRequired;
  bool isExtension;
  // Whether `jsonName` needs no escapes. The other names never do.
  bool hasPlainJsonName;
  const MessageType* message;
  const EnumType* enumeration;
  const Oneof* oneof;
  // For an extension, all three names are "[its.full.name]". A group's `textName` is its type name.
  std::string_view name;
  std::string_view textName;
  std::string_view jsonName;
  // A proto2 default, as protoc writes it in a descriptor.
  std::string_view declaredDefault;

  [[nodiscard]] bool isScalar() const { return width != 0; }

  // Returns whether the number with this magnitude and sign is in the range of this integer, enum
  // or bool field.
  [[nodiscard]] bool isInRange(uint64_t magnitude, bool isNegative) const {
    const uint64_t maxValue = kind == Kind::kBool ? 1 : UINT64_MAX >> (64 - (8 * width));
    if (!isSignedInteger) return !isNegative && magnitude <= maxValue;
    return magnitude <= (maxValue >> 1) + (isNegative ? 1 : 0);
  }
};

struct MessageType {
  // Returns the number of slots that hold the presence bits of a message; see MessageRef.
  static constexpr size_t getHeaderSize(size_t fieldCount) { return (fieldCount / 64) + 1; }

  std::string_view fullName;
  const Schema* schema;
  // The fields, including extensions, sorted by number.
  std::span<const Field> fields;
  // The index of a message's last slot, which holds its unknown fields.
  uint32_t unknownSlotIndex;
  // The fields of low numbers, by number. The table is inline, which saves a dependent load.
  std::array<const Field*, 128> byLowNumber;
  // The fields keyed by `name` and `textName`.
  NameMap<Field> byName;
  // The fields keyed by `jsonName` and `name`.
  NameMap<Field> byJsonName;
  std::span<std::string_view> reservedNames;
  WellKnown wellKnown;
  bool isMapEntry;
  bool isAny;
  // Whether extensions are encoded as MessageSet items.
  bool isMessageSet;
  // Whether this type or any transitively contained type has a required field.
  bool reachesRequired;

  [[nodiscard]] const Field* findByNumber(uint32_t number) const {
    return number < byLowNumber.size() ? byLowNumber[number] : searchByNumber(number);
  }
  [[nodiscard]] const Field* searchByNumber(uint32_t number) const;

  // `key` and `value` require a map entry type.
  [[nodiscard]] const Field& key() const { return fields[0]; }
  [[nodiscard]] const Field& value() const { return fields[1]; }
};

// Returns the last component of `fullName`.
inline std::string_view getShortName(std::string_view fullName) {
  return fullName.substr(fullName.rfind('.') + 1);
}

}  // namespace tensorproto
