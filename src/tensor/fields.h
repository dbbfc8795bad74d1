#pragma once

#include <cstdint>

#include "message/message.h"

namespace tensorproto {

// The numbers of TensorProto's fields.
enum class TensorField : uint8_t {
  kDtype = 1,
  kShape = 2,
  kContent = 4,
  kFloatVal = 5,
  kDoubleVal = 6,
  kIntVal = 7,
  kStringVal = 8,
  kScomplexVal = 9,
  kInt64Val = 10,
  kBoolVal = 11,
  kDcomplexVal = 12,
  kHalfVal = 13,
  kResourceHandleVal = 14,
  kVariantVal = 15,
  kUint32Val = 16,
  kUint64Val = 17,
  kFloat8Val = 18,
};

inline const Field& getField(MessageRef tensor, TensorField field) {
  return *tensor.type().findByNumber(static_cast<uint32_t>(field));
}

inline const Field& getDimField(const MessageType& shape) { return *shape.findByNumber(2); }
inline const Field& getSizeField(const MessageType& dim) { return *dim.findByNumber(1); }

}  // namespace tensorproto
