#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "base/context.h"

namespace tensorproto {

// Prints resident wire bytes by field number, as protoc --decode_raw does, indented by `indent`.
bool printUnknown(Context& context, Bytes bytes, uint32_t indent, Buffer& out);

}  // namespace tensorproto
