#pragma once

#include "base/io.h"
#include "tensor/storage.h"

// Tensors whose elements vary in size: strings, resources and variants.
namespace tensorproto {

// Writes 32-bit offsets, one more than there are elements, and then the bytes that they point into.
bool decodeStrings(Context& context, const TensorHeader& header, const Storage& storage,
                   Output& output);

// Sets `messages` to a list of `type`, with one message for each element.
bool decodeMessages(Context& context, const TensorHeader& header, const Storage& storage,
                    const MessageType& type, Slice& messages);

}  // namespace tensorproto
