#pragma once

#include <vector>

#include "tensor/header.h"

// Decodes the small tensors that summaries hold.
namespace tensorproto::summary {

// Appends the elements of a real numeric tensor.
bool appendNumbers(Context& context, MessageRef tensor, const TensorHeader& header,
                   std::vector<double>& numbers);

// Appends the elements of a string tensor. They may still refer to the caller's input.
bool appendStrings(Context& context, MessageRef tensor, const TensorHeader& header,
                   std::vector<Slice>& strings);

// Appends the tensor as a serialized TensorProto.
bool appendEncoded(Context& context, MessageRef tensor, std::vector<Slice>& blobs);

}  // namespace tensorproto::summary
