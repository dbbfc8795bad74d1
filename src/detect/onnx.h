#pragma once

#include <string_view>

#include "base/context.h"

// ONNX files are protobuf too and have no magic number, so they are known by their first fields.
namespace tensorproto::detect {

bool startsOnnxModel(Context& context, std::string_view head);
bool startsOnnxTensor(Context& context, std::string_view head);

}  // namespace tensorproto::detect
