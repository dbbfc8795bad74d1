#pragma once

#include "message/message.h"

namespace tensorproto {

bool checkRequiredRecursively(Context& context, MessageRef message);

// Fails if a proto2 `required` field is absent anywhere in the message.
inline bool checkRequired(Context& context, MessageRef message) {
  return !message.type().reachesRequired || checkRequiredRecursively(context, message);
}

}  // namespace tensorproto
