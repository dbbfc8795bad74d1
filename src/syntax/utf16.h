#pragma once

#include <string_view>

#include "base/buffer.h"

namespace tensorproto {

// Matches either byte order. Binary protobuf never starts with these bytes, since their wire types
// are 6 and 7.
bool hasUtf16ByteOrderMark(std::string_view bytes);

// Writes `bytes`, which start with a UTF-16 byte order mark, to `out` as UTF-8, with the mark and
// kPadding trailing zeros. Stops and returns false at an unpaired surrogate or an odd final byte.
bool transcodeUtf16(std::string_view bytes, Buffer& out);

}  // namespace tensorproto
