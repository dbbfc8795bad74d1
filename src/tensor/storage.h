#pragma once

#include <cstdint>

#include "tensor/header.h"

namespace tensorproto {

// The field of a TensorProto that holds its values.
struct Storage {
  const Field* field = nullptr;
  Slice values{};
  // tensor_content holds every element. A typed field may hold fewer, and its last one repeats.
  bool isContent = false;
};

// Fails for values in a field that their dtype does not use.
bool findStorage(Context& context, MessageRef tensor, const TensorHeader& header, Storage& storage);

// Fails if there are more typed values than the shape has elements.
bool checkValueCount(Context& context, const TensorHeader& header, const Storage& storage,
                     uint64_t elements);

}  // namespace tensorproto
