#pragma once

#include "message/message.h"
#include "wire/writer.h"

namespace tensorproto {

// Encodes binary protobuf into an empty writer. The output is deterministic: fields are ordered by
// number, followed by unknown fields, and map entries are ordered by key.
bool encode(Context& context, MessageRef message, Writer& writer);

// Whether two resident messages of one type encode to the same bytes.
bool haveEqualEncoding(Arena& arena, MessageRef a, MessageRef b);

}  // namespace tensorproto
