#pragma once

#include <string_view>

#include "message/message.h"
#include "syntax/source.h"

namespace tensorproto {

// Reads text format. `text` is followed by kPadding zero bytes.
MessageRef parseText(Context& context, const MessageType& type, std::string_view text,
                     ParseOptions options = {});

// Checks the syntax of text format without a schema.
bool checkTextSyntax(Context& context, Source& source);

// Whether the program that consumes `type` reads it with Python's text_format.Merge.
bool isReadWithMerge(const MessageType& type);

}  // namespace tensorproto
