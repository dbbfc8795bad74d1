#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "message/message.h"

namespace tensorproto {

struct JsonOptions {
  // The number of spaces for each level. With 0, the output is one line.
  uint32_t indent = 0;
  bool usesProtoNames = false;
  // Also prints the fields without presence that hold their default.
  bool emitsDefaults = false;
  // Omits unknown fields and an Any of an unknown type instead of failing.
  bool ignoresUnknown = false;
};

// Prints a resident message as ProtoJSON.
bool printJson(Context& context, MessageRef message, Buffer& out, JsonOptions options = {});

}  // namespace tensorproto
