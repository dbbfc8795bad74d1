#include "api/message_state.h"

#include "api/copier.h"
#include "message/decode.h"
#include "message/encode.h"

namespace tensorproto::api {
namespace {

// Receives a resident message from a Writer.
class VectorOutput final : public Output {
 public:
  void begin(uint64_t size) override { bytes.reserve(size); }
  void write(Bytes chunk) override { bytes.append_range(std::as_bytes(chunk)); }
  void copyInput(Range /*range*/) override { std::unreachable(); }

  std::vector<std::byte> bytes;
};

}  // namespace

Message createOwnedMessage(std::shared_ptr<const Schema> schema, const Limits& limits,
                           MessageRef source, Input* input) {
  auto state = std::make_unique<MessageState>(std::move(schema), limits);
  Copier copier(state->arena, input);
  state->root = copier.copyMessage(source);
  state->initialBytes = copier.byteCount();
  return Message(std::move(state));
}

MessageRef viewAsType(Context& context, MessageRef message, const MessageType& type) {
  if (&message.type() == &type) return message;
  if (message.type().fullName != type.fullName) {
    context.fail(kWrongType, {"expected a ", type.fullName, ", got a ", message.type().fullName});
    context.setMismatch(type.fullName, message.type().fullName);
    return {};
  }
  Writer writer(context.arena);
  return encode(context, message, writer) ? decode(context, type, Slice(writer.join()))
                                          : MessageRef();
}

Result<std::vector<std::byte>> encodeToVector(Context& context, MessageRef message) {
  Writer writer(context.arena);
  if (!encode(context, message, writer)) return takeError(context);
  VectorOutput output;
  writer.writeTo(output);
  return std::move(output.bytes);
}

}  // namespace tensorproto::api
