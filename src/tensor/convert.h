#pragma once

#include "tensor/dtype.h"

namespace tensorproto {

// The numbers of a caller's typed array.
struct Numbers {
  const Dtype* type;
  Slice bytes;
  // The numbers are the bit patterns of a small float, not its values.
  bool areBits;
  // A value beyond the range of a floating-point dtype is cast as in TensorFlow, and is no error.
  bool allowsOverflow = false;

  [[nodiscard]] uint32_t count() const { return bytes.size() / type->width(); }
};

// Sets `stored` to the numbers as `dtype` stores them, with int4 and int2 sign-extended to their
// byte. It copies nothing where they are stored so already, and fails for a value that is out of
// range.
bool convertNumbers(Context& context, const Numbers& numbers, const Dtype& dtype, Slice& stored);

}  // namespace tensorproto
