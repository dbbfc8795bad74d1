#pragma once

#include <string_view>

#include "message/message.h"
#include "syntax/source.h"

namespace tensorproto {

// Reads ProtoJSON. `text` is followed by kPadding zero bytes.
MessageRef parseJson(Context& context, const MessageType& type, std::string_view text,
                     ParseOptions options = {});

// Checks that `source` is valid JSON or JSON Lines, without a schema.
bool checkJsonSyntax(Context& context, Source& source);

}  // namespace tensorproto
