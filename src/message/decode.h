#pragma once

#include <cstdint>

#include "message/message.h"

namespace tensorproto {

struct DecodeOptions {
  // The initial nesting depth, which is nonzero for the payload of an Any.
  uint32_t depth = 0;
  // If true, the root message's large packed varint fields stay in the input, unvalidated, for the
  // caller to stream. Large packed fixed-width fields always stay in the input.
  bool defersVarints = false;
};

// Decodes binary protobuf. Bytes fields are slices of `bytes`, so if `bytes` is resident, the
// entire message is resident.
MessageRef decode(Context& context, const MessageType& type, Slice bytes,
                  DecodeOptions options = {});

}  // namespace tensorproto
