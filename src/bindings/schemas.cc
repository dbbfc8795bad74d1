#include <emscripten/bind.h>

#include "bindings/json_result_writer.h"
#include "bindings/session.h"
#include "schema/schema.h"
#include "text/scalars.h"

namespace tensorproto::bindings {
namespace {

Address createSchema() { return toAddress(new Schema()); }

void freeSchema(Address schema) { delete &at<Schema>(schema); }

bool addToSchema(Address schema, Address descriptorSet, uint32_t size) {
  return at<Schema>(schema).add(session.context, asBytes(viewText(descriptorSet, size)));
}

Address findMessage(Address schema, Address name, uint32_t size) {
  return toAddress(at<const Schema>(schema).message(viewText(name, size)));
}

Address listMessages(Address schema) {
  JsonResultWriter json;
  json.open('[');
  for (const MessageType* type : at<const Schema>(schema).messages()) {
    if (!type->isMapEntry) json.text({}, type->fullName);
  }
  return json.close(']').finish();
}

std::string_view getLabel(const Field& field) {
  if (field.isRepeated) return field.isMap ? "map" : "repeated";
  if (field.isRequired) return "required";
  return field.hasPresence ? "optional" : "singular";
}

// Returns the address of the default value that a proto2 `field` declares, or 0 if it has none.
Address getDefaultAddress(const Field& field) {
  if (field.declaredDefault.empty() || field.message != nullptr) return 0;
  auto& value = session.context.arena.make<Value>();
  return parseDeclaredDefault(session.context, field, value) ? toAddress(&value) : 0;
}

void describeValue(JsonResultWriter& json, const Field& field) {
  json.text("type", getTraits(field.kind).name);
  if (field.isPacked) json.number("isPacked", "true");
  if (field.message != nullptr) json.text("typeName", field.message->fullName);
  if (field.enumeration == nullptr) return;
  const EnumType& type = *field.enumeration;
  json.text("typeName", type.fullName).number("isClosed", type.isClosed ? "true" : "false");
  json.open('[', "values");
  for (const EnumValue& value : type.values) {
    json.open('[').text({}, value.name).number({}, value.number).close(']');
  }
  json.close(']');
}

// Returns a JSON array of the TypeScript type FieldDescription.
Address describeFields(Address type) {
  JsonResultWriter json;
  json.open('[');
  for (const Field& field : at<const MessageType>(type).fields) {
    json.open('{').text("name", field.name).text("jsonName", field.jsonName);
    json.number("number", field.number).text("label", getLabel(field));
    json.number("defaultAt", getDefaultAddress(field));
    json.number("slotIndex", field.slotIndex);
    if (field.oneof != nullptr) json.text("oneof", field.oneof->name);
    if (field.isMap) json.text("keyType", getTraits(field.message->key().kind).name);
    describeValue(json, field.isMap ? field.message->value() : field);
    json.close('}');
  }
  return json.close(']').finish();
}

}  // namespace

EMSCRIPTEN_BINDINGS(schemas) {
  emscripten::function("createSchema", createSchema);
  emscripten::function("freeSchema(schema)", freeSchema);
  emscripten::function("addToSchema(schema, descriptorSet, size)", addToSchema);
  emscripten::function("findMessage(schema, name, size)", findMessage);
  emscripten::function("listMessages(schema)", listMessages);
  emscripten::function("describeFields(type)", describeFields);
}

}  // namespace tensorproto::bindings
