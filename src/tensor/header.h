#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "tensor/dtype.h"

namespace tensorproto {

// The dtype and shape of a tensor.
struct TensorHeader {
  const Dtype* dtype = nullptr;
  std::span<const int64_t> shape;
  uint64_t elementCount = 0;

  // Returns text such as "float32[2,3]".
  [[nodiscard]] std::string text() const;
};

// Checks a DataType's number and a shape, which must outlive the header.
bool makeHeader(Context& context, int64_t dtype, std::span<const int64_t> shape,
                TensorHeader& header);

// Returns the dimensions of a TensorShapeProto, without validating them.
std::span<const int64_t> readShape(Context& context, MessageRef shape);

bool readHeader(Context& context, MessageRef tensor, TensorHeader& header);

// Fails if `elementBytes` for each element, plus `otherBytes`, exceed `maxTensorBytes`.
bool checkTensorSize(Context& context, const TensorHeader& header, uint64_t elementBytes,
                     double otherBytes = 0);

// Records an error in one of a TensorProto's fields, and returns false.
COLD bool failTensor(Context& context, const Field& field, Fragments reason);

}  // namespace tensorproto
