#pragma once

#include "base/io.h"
#include "tensor/storage.h"

namespace tensorproto {

class DiscardingOutput final : public Output {
  void begin(uint64_t /*size*/) override {}
  void write(Bytes /*bytes*/) override {}
  void copyInput(Range /*range*/) override {}
};

// Writes a numeric tensor's elements as its typed array holds them. Small floats become float32,
// unless `keepsBits`. It takes constant memory.
bool decodeNumbers(Context& context, const TensorHeader& header, const Storage& storage,
                   bool keepsBits, Output& output);

// Fails where decodeNumbers does, except for `maxTensorBytes`. It reads only the stored values.
bool validateNumbers(Context& context, const TensorHeader& header, const Storage& storage);

// Decodes complete elements in the layout of tensor_content, with no size limit. A range error
// reports its index plus `firstIndex`.
bool decodeRawNumbers(Context& context, const Dtype& dtype, Slice stored, uint64_t firstIndex,
                      bool keepsBits, Output& output);

}  // namespace tensorproto
