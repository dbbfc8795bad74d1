#pragma once

#include "base/buffer.h"
#include "message/message.h"

namespace tensorproto {

struct TextOptions {
  // Omits unknown fields instead of printing them by number.
  bool ignoresUnknown = false;
  // Prints the fewest digits that round-trip, instead of protoc's 6, 9, 15 or 17.
  bool usesShortestFloats = false;
};

// Prints a resident message as protoc does.
bool printText(Context& context, MessageRef message, Buffer& out, TextOptions options = {});

// Prints one value of `field`: a scalar, or a message in braces. A line feed follows it.
bool printTextValue(Context& context, const Field& field, Value value, Buffer& out,
                    TextOptions options);

}  // namespace tensorproto
