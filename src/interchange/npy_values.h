#pragma once

#include "base/context.h"
#include "base/io.h"
#include "interchange/npy_header.h"

namespace tensorproto {

// Writes the values of the .npy file in the input as a TensorProto's tensor_content.
bool readNpyValues(Context& context, const NpyHeader& header, Output& out);

}  // namespace tensorproto
