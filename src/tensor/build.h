#pragma once

#include "tensor/convert.h"
#include "tensor/header.h"
#include "wire/writer.h"

// These functions fill `tensor`, which must be an empty TensorProto.
namespace tensorproto {

// Stores the numbers in tensor_content, or else in the dtype's typed field. If the caller will
// encode `tensor` into the empty `writer`, a field of varints is written there instead.
bool buildNumberTensor(Context& context, const TensorHeader& header, const Numbers& numbers,
                       bool usesTypedField, MessageRef tensor, Writer* writer = nullptr);

// `elements` is a list of strings, resources or variants, and goes to the dtype's typed field.
bool buildElementTensor(Context& context, const TensorHeader& header, Slice elements,
                        MessageRef tensor);

}  // namespace tensorproto
