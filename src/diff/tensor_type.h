#pragma once

#include <optional>

#include "tensor/header.h"

namespace tensorproto::diff {

// Returns the dtype and shape if `message` is a TensorProto with a valid header. A user's schema
// may define an older or modified TensorProto, so this also validates the fields that src/tensor
// assumes.
std::optional<TensorHeader> tryReadTensorHeader(Context& context, MessageRef message);

// Whether this field of a TensorProto is its dtype, its shape, or one that holds values.
bool isTensorValueField(const Field& field);

}  // namespace tensorproto::diff
