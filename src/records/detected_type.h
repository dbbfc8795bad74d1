#pragma once

#include <span>

#include "message/message.h"

// A type that was detected from the first records can be wrong for a later one. These checks apply
// to a record that decoded as `message` with unknown fields. Each fails with kWrongType.
namespace tensorproto {

// Fails if one of `alternativeTypes` declares fields of `payload` that are unknown in `message`.
COLD bool checkAlternativeTypes(Context& context, MessageRef message, Slice payload,
                                std::span<const MessageType* const> alternativeTypes);

// Fails if a newer version of the type cannot explain the unknown fields: all fields of `payload`
// are unknown, or one has a declared number and another wire type.
COLD bool checkUnknownFields(Context& context, MessageRef message, Slice payload);

}  // namespace tensorproto
