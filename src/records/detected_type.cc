#include "records/detected_type.h"

#include "message/decode.h"
#include "wire/reader.h"

namespace tensorproto {
namespace {

bool failWrongType(Context& context, const MessageType& type, const std::string& difference) {
  return context.fail(kWrongType, {"expected ", type.fullName,
                                   ", the type detected from the first records, but ", difference});
}

// A closed enum moves an undeclared value, or the map entry that holds it, to the unknown fields.
bool mayBeUndeclaredEnumValue(const Field& field, WireType type) {
  return (field.kind == Kind::kEnum && type == WireType::kVarint) ||
         (field.kind == Kind::kMessage && type == WireType::kLength);
}

}  // namespace

bool checkAlternativeTypes(Context& context, MessageRef message, Slice payload,
                           std::span<const MessageType* const> alternativeTypes) {
  for (const MessageType* type : alternativeTypes) {
    context.hasUnknownFields = false;
    const MessageRef alternative = decode(context, *type, payload);
    if (!alternative) continue;
    if (context.hasUnknownFields && alternative.unknown().size() >= message.unknown().size()) {
      continue;
    }
    failWrongType(context, message.type(), concat({"the record has fields of ", type->fullName}));
    if (type->fullName == "tensorflow.SequenceExample") {
      context.setHint(ErrorHint::kUseSequenceExample);
    }
    return context.setMismatch(message.type().fullName, type->fullName);
  }
  return true;
}

bool checkUnknownFields(Context& context, MessageRef message, Slice payload) {
  Reader reader(context, Slice(message.unknown()));
  for (WireField wire; wire.end < reader.size();) {
    TRY(reader.read(wire.end, reader.size(), wire));
    if (wire.type == WireType::kStartGroup) TRY(reader.skipGroup(wire, reader.size(), 0));
    const Field* field = message.type().findByNumber(wire.number);
    if (field == nullptr) continue;
    if (mayBeUndeclaredEnumValue(*field, wire.type)) return true;
    return failWrongType(context, message.type(),
                         concat({"field ", wire.number, " (", field->name, ") has wire type ",
                                 static_cast<uint32_t>(wire.type)}));
  }
  return reader.size() < payload.size() ||
         failWrongType(context, message.type(), "the record has no field of that type");
}

}  // namespace tensorproto
