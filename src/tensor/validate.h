#pragma once

#include "message/message.h"

namespace tensorproto {

// Fails if decoding `tensor`, or a tensor nested in one of its variants, would fail for any reason
// other than `maxTensorBytes`. The cost depends on the stored values, not on the shape.
bool validateTensor(Context& context, MessageRef tensor);

}  // namespace tensorproto
