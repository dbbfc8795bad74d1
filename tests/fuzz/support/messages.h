#pragma once

#include <string_view>

#include "message/message.h"

namespace tensorproto::test::fuzz {

// Removes the first line of `input`, and returns the type that it names, or null.
const MessageType* takeType(std::string_view& input);

// Checks that `message` round-trips through binary, text and JSON.
void checkRoundTrips(Context& context, MessageRef message);

// Compares a message with itself, and with `other` in both directions.
void checkDiff(Context& context, MessageRef message, MessageRef other);

}  // namespace tensorproto::test::fuzz
