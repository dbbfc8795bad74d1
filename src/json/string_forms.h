#pragma once

#include <string>
#include <string_view>

#include "message/message.h"

// Timestamp, Duration and FieldMask, each of which is one string in JSON.
namespace tensorproto {

// Each returns false, without recording an error, if the value is invalid for its type.
bool parseStringForm(Context& context, std::string_view text, MessageRef message);
bool printStringForm(MessageRef message, std::string& out);

// Describes the valid values of `type`, for an error message.
std::string_view describeStringForm(const MessageType& type);

}  // namespace tensorproto
