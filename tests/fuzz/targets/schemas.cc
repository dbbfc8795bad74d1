// The input is a descriptor set.
#include "fuzz/support/messages.h"
#include "fuzz/support/reference_tables.h"
#include "fuzz/support/target.h"
#include "message/decode.h"
#include "schema/schema.h"
#include "support/test_call_context.h"
#include "support/wire.h"

namespace tensorproto::test::fuzz::schemas_target {
namespace {

// Formats `field` in the same way as reference::loadTables.
std::string describeField(const Field& field) {
  std::string line = concat(
      {field.number, " ", field.name, " ", field.textName, " ", static_cast<int>(field.kind), " "});
  for (const bool flag :
       {field.isRepeated, field.isPacked, field.isMap, field.hasPresence, field.isRequired}) {
    line += flag ? '1' : '0';
  }
  if (field.oneof != nullptr) line += concat({" in ", field.oneof->name});
  if (field.message != nullptr) line += concat({" ", field.message->fullName});
  if (const EnumType* type = field.enumeration) {
    line += concat({" ", type->fullName, type->isClosed ? " closed" : " open"});
    for (const auto& [name, number] : type->values) line += concat({" ", name, "=", number});
  }
  return line;
}

void checkTables(const Schema& schema, const reference::Tables& expected) {
  check(schema.messages().size() == expected.fieldsByType.size());
  for (const MessageType* type : schema.messages()) {
    const auto& lines = expected.fieldsByType.at(std::string(type->fullName));
    check(lines.size() == type->fields.size(), {type->fullName});
    for (const Field& field : type->fields) {
      const std::string& line = lines.at(field.number);
      const std::string actual = describeField(field);
      check(line == actual || line == concat({actual, " as ", field.jsonName}), {actual, line});
    }
  }
}

// Creates a message with a value in every field, up to `budget` fields in total.
Wire createPopulatedMessage(const MessageType& type, int depth, int& budget) {
  Wire wire;
  for (const Field& field : type.fields) {
    if (--budget < 0 || (field.message != nullptr && depth == 0)) continue;
    const Wire inner = field.message != nullptr
                           ? createPopulatedMessage(*field.message, depth - 1, budget)
                           : Wire();
    if (type.isMessageSet) {
      wire.group(1, Wire().varint(2, field.number).bytes(3, inner));
    } else if (field.kind == Kind::kGroup) {
      wire.group(field.number, inner);
    } else if (field.wireType == WireType::kLength) {
      wire.bytes(field.number, field.message != nullptr ? inner.str() : "a");
    } else {
      wire.tag(field.number, static_cast<uint32_t>(field.wireType));
      wire.rawFixed(1, field.wireType == WireType::kVarint ? 1 : field.width);
    }
  }
  return wire;
}

// JSON distinguishes the members of a google.protobuf.Value only if they are the well-known types.
bool redefinesValueType(const Schema& schema) {
  const auto isRedefined = [&](std::string_view name) {
    const MessageType* type = schema.message(name);
    return type != nullptr && type->wellKnown == WellKnown::kNone;
  };
  return isRedefined("google.protobuf.Value") || isRedefined("google.protobuf.Struct") ||
         isRedefined("google.protobuf.ListValue");
}

// Any schema that loads must be safe to use, even if protoc could not have written it.
void exerciseSchema(const Schema& schema) {
  int budget = 60;
  for (const MessageType* type : schema.messages()) {
    if (type->isMapEntry || --budget < 0) continue;
    TestCallContext call(createPopulatedMessage(*type, 2, budget));
    const MessageRef message = decode(call.context, *type, Slice(call.resident()));
    if (!message) {
      check(call.context.error.code == kMissingField, {call.context.error.reason});
      continue;
    }
    if (!redefinesValueType(schema)) checkRoundTrips(call.context, message);
    checkDiff(call.context, message, MessageRef::create(call.context.arena, *type));
  }
}

// docs/fuzzing.md gives the reason for each of these errors.
bool isIntentionalRejection(std::string_view reason) {
  return reason.ends_with("is not a valid map entry") ||
         reason.ends_with("has a JSON name that is not UTF-8") ||
         reason.ends_with("has a duplicate JSON name");
}

void runTarget(std::string_view input) {
  TestCallContext call(input);
  Schema schema;
  const bool isLoaded = schema.add(call.context, call.resident());
  isLoaded ? exerciseSchema(schema) : checkError(call.context.error);

  const auto expected = reference::loadTables(input);
  if (!expected) return;
  if (isLoaded && expected->isCanonical) checkTables(schema, *expected);
  if (isLoaded && expected->normalizedSet == input) return;
  Schema rewritten;
  if (rewritten.add(call.context, asBytes(expected->normalizedSet))) {
    checkTables(rewritten, *expected);
  } else {
    check(expected->hasInvalidName || isIntentionalRejection(call.context.error.reason),
          {call.context.error.reason});
  }
}

const Target kTarget("schemas", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::schemas_target
