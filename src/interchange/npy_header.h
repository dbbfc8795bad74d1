#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "base/context.h"
#include "tensor/header.h"

namespace tensorproto {

// The header of a NumPy .npy file.
struct NpyHeader {
  TensorHeader tensor;
  // The size of one element in the file. Strings are padded to this size with zeros.
  uint64_t itemSize = 0;
  bool isUtf32 = false;
  bool isBigEndian = false;
  bool isColumnMajor = false;
  // The size of the header, which is the offset of the values.
  uint32_t size = 0;
};

// Parses the header of `context.input`, in format versions 1 to 3. It does not read the values.
bool readNpyHeader(Context& context, NpyHeader& header);

// Appends the header for a tensor of numbers, or of strings padded to `stringItemSize`. A dtype
// that NumPy lacks is written as the type of its decoded array.
bool appendNpyHeader(Context& context, const TensorHeader& tensor, uint32_t stringItemSize,
                     Buffer& out);

}  // namespace tensorproto
