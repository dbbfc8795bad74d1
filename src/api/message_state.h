#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "api/call.h"
#include "message/message.h"
#include "schema/schema.h"
#include "tensorproto/message.h"

namespace tensorproto::api {

// The storage of a Message: a flat form that Copier wrote, and the schema that it refers to.
struct MessageState {
  static const MessageState& get(const Message& message) { return *message.state_; }
  static MessageState& get(Message& message) { return *message.state_; }

  std::shared_ptr<const Schema> schema;
  Limits limits;
  // The first block is small, since a program may hold millions of messages.
  Arena arena{512};
  MessageRef root = {};
  // Estimates of the arena's content: from the initial copy, and from later modifications.
  uint64_t initialBytes = 0;
  uint64_t addedBytes = 0;
};

// Returns a Message with a copy of `source`, whose type belongs to `schema`.
Message createOwnedMessage(std::shared_ptr<const Schema> schema, const Limits& limits,
                           MessageRef source, Input* input = nullptr);

// Returns `message` as an instance of `type`, which may belong to another schema. The result may
// refer to `message`, and must not be modified.
MessageRef viewAsType(Context& context, MessageRef message, const MessageType& type);

Result<std::vector<std::byte>> encodeToVector(Context& context, MessageRef message);

}  // namespace tensorproto::api
