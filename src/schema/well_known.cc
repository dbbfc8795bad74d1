#include "schema/well_known.h"

#include <array>
#include <string>

#include "base/concat.h"

namespace tensorproto {
namespace {

struct WellKnownSignature {
  // The type's name, then the types of its fields, which are numbered from 1. The prefix * marks a
  // repeated field, % a map and | a oneof member.
  std::string_view signature;
  WellKnown kind = WellKnown::kWrapper;
};

constexpr std::string_view kPackage = "google.protobuf.";

constexpr std::array<WellKnownSignature, 16> kSignatures = {{
    {.signature = "Any string bytes", .kind = WellKnown::kAny},
    {.signature = "Timestamp int64 int32", .kind = WellKnown::kTimestamp},
    {.signature = "Duration int64 int32", .kind = WellKnown::kDuration},
    {.signature = "FieldMask *string", .kind = WellKnown::kFieldMask},
    {.signature = "Value |NullValue |double |string |bool |Struct |ListValue",
     .kind = WellKnown::kValue},
    {.signature = "Struct %Struct.FieldsEntry"},
    {.signature = "ListValue *Value"},
    {.signature = "DoubleValue double"},
    {.signature = "FloatValue float"},
    {.signature = "Int64Value int64"},
    {.signature = "UInt64Value uint64"},
    {.signature = "Int32Value int32"},
    {.signature = "UInt32Value uint32"},
    {.signature = "BoolValue bool"},
    {.signature = "StringValue string"},
    {.signature = "BytesValue bytes"},
}};

std::string_view getTypeName(const Field& field) {
  if (field.message == nullptr && field.enumeration == nullptr) return getTraits(field.kind).name;
  const std::string_view name =
      field.message != nullptr ? field.message->fullName : field.enumeration->fullName;
  return name.starts_with(kPackage) ? name.substr(kPackage.size()) : "?";
}

}  // namespace

WellKnown recognizeWellKnown(const MessageType& type) {
  if (!type.fullName.starts_with(kPackage)) return WellKnown::kNone;
  std::string signature(type.fullName.substr(kPackage.size()));
  for (const Field& field : type.fields) {
    if (field.number != field.index + 1) return WellKnown::kNone;
    const char* repeatedPrefix = field.isMap ? "%" : "*";
    signature += concat({" ", field.isRepeated ? repeatedPrefix : "",
                         field.oneof != nullptr ? "|" : "", getTypeName(field)});
  }
  for (const WellKnownSignature& known : kSignatures) {
    if (known.signature == signature) return known.kind;
  }
  return WellKnown::kNone;
}

}  // namespace tensorproto
