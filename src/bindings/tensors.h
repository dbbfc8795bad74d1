#pragma once

#include <cstdint>

#include "base/slice.h"

// Structs that JavaScript reads or writes in place. constants/tensor.cc exports their offsets.
namespace tensorproto::bindings {

struct DecodedTensor {
  // The elements of a tensor of resources or variants.
  Slice messages;
  int32_t dtype;
  uint32_t rank;
  const int64_t* shape;
};

struct alignas(8) TensorRequest {
  // A typed array's bytes, or a list of strings, resources or variants.
  Slice values;
  // A list of int64.
  Slice shape;
  int32_t dtype;
  // The dtype of the typed array in `values`.
  int32_t arrayDtype;
  int32_t areBits;
  int32_t usesTypedField;
  int32_t allowsOverflow;
  // Whether the encoded tensor goes to the output.
  int32_t isEncoded;
};

}  // namespace tensorproto::bindings
