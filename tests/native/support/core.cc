#include "support/core.h"

#include <stdexcept>

#include "json/parse.h"
#include "message/decode.h"
#include "message/encode.h"
#include "support/reference.h"
#include "support/test_call_context.h"
#include "text/parse.h"
#include "text/print.h"

namespace tensorproto::test::core {
namespace {

Result createErrorResult(const Context& context) {
  return {.value = std::nullopt, .error = context.error};
}

}  // namespace

const Schema& getSchema() {
  static Schema schema;
  if (schema.messages().empty()) {
    Context context;
    if (!schema.add(context, asBytes(reference::getDescriptorSet()))) {
      throw std::runtime_error(context.error.reason);
    }
  }
  return schema;
}

const MessageType& getType(std::string_view name) {
  const MessageType* type = getSchema().message(name);
  if (type == nullptr) throw std::runtime_error("the core has no type " + std::string(name));
  return *type;
}

Result encodeMessage(TestCallContext& call, MessageRef message) {
  Writer writer(call.context.arena);
  if (!message || !encode(call.context, message, writer)) return createErrorResult(call.context);
  writer.writeTo(call);
  if (!call.isOutputFull())
    throw std::logic_error("output is shorter than the size passed to begin()");
  return {.value = call.output(), .error = {}};
}

Result reencode(const std::string& type, std::string_view bytes, InputMode mode) {
  TestCallContext call(bytes);
  const Slice input = mode == InputMode::kResident ? Slice(call.resident()) : call.external();
  return encodeMessage(call, decode(call.context, getType(type), input,
                                    {.defersVarints = mode == InputMode::kWindowDeferring}));
}

Result binaryToText(const std::string& type, std::string_view bytes) {
  TestCallContext call(bytes);
  const MessageRef message = decode(call.context, getType(type), Slice(call.resident()));
  Buffer text;
  if (!message || !printText(call.context, message, text)) return createErrorResult(call.context);
  return {.value = std::string(text.text()), .error = {}};
}

Result textToBinary(const std::string& type, std::string_view text) {
  TestCallContext call(text);
  return encodeMessage(
      call, parseText(call.context, getType(type), call.padded(), {.mergesDuplicates = false}));
}

Result jsonToBinary(const std::string& type, std::string_view json) {
  TestCallContext call(json);
  return encodeMessage(call, parseJson(call.context, getType(type), call.padded()));
}

}  // namespace tensorproto::test::core
