// The members of Message that apply to the complete message.

#include "tensorproto/message.h"

#include "api/message_state.h"
#include "json/print.h"
#include "message/encode.h"
#include "text/print.h"

namespace tensorproto {

using namespace api;

Message::Message(std::unique_ptr<MessageState> state) : state_(std::move(state)) {}
Message::Message(const Message& other)
    : Message(createOwnedMessage(other.state_->schema, other.state_->limits, other.state_->root)) {}
Message::Message(Message&& other) noexcept = default;
Message& Message::operator=(Message&& other) noexcept = default;
Message::~Message() = default;

Message& Message::operator=(const Message& other) {
  *this = Message(other);
  return *this;
}

std::string_view Message::typeName() const { return state_->root.type().fullName; }

Result<std::vector<std::byte>> Message::tryEncode() const {
  return runCall(state_->limits,
                 [&](Context& context) { return encodeToVector(context, state_->root); });
}

std::vector<std::byte> Message::encode() const { return tryEncode().value(); }

Result<std::string> Message::toText(const PrintOptions& options) const {
  return runCall(state_->limits, [&](Context& context) -> Result<std::string> {
    Buffer text;
    if (!printText(context, state_->root, text, {.ignoresUnknown = options.ignoreUnknown})) {
      return takeError(context);
    }
    return std::string(text.text());
  });
}

Result<std::string> Message::toJson(const PrintOptions& options) const {
  return runCall(state_->limits, [&](Context& context) -> Result<std::string> {
    constexpr uint32_t kMaxIndent = 10;
    if (options.indent > kMaxIndent) {
      return createError(kInvalidArgument, {"PrintOptions::indent: expected at most ", kMaxIndent,
                                            ", got ", options.indent});
    }
    const JsonOptions jsonOptions{.indent = options.indent,
                                  .usesProtoNames = options.protoNames,
                                  .emitsDefaults = options.emitDefaults,
                                  .ignoresUnknown = options.ignoreUnknown};
    Buffer json;
    if (!printJson(context, state_->root, json, jsonOptions)) return takeError(context);
    return std::string(json.text());
  });
}

bool Message::operator==(const Message& other) const {
  Arena arena;
  return typeName() == other.typeName() &&
         haveEqualEncoding(arena, state_->root, other.state_->root);
}

}  // namespace tensorproto
