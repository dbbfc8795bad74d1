#include "diff/tensor_type.h"

#include <array>

namespace tensorproto::diff {
namespace {

constexpr uint32_t kVersionNumber = 3;

// TensorProto's fields, from number 1.
constexpr std::array kFieldKinds{
    Kind::kEnum,  Kind::kMessage, Kind::kInt32,   Kind::kBytes,  Kind::kFloat,  Kind::kDouble,
    Kind::kInt32, Kind::kBytes,   Kind::kFloat,   Kind::kInt64,  Kind::kBool,   Kind::kDouble,
    Kind::kInt32, Kind::kMessage, Kind::kMessage, Kind::kUint32, Kind::kUint64, Kind::kBytes};

bool hasField(const MessageType& type, uint32_t number, Kind kind, bool isRepeated) {
  const Field* field = type.findByNumber(number);
  return field != nullptr && field->kind == kind && field->isRepeated == isRepeated;
}

bool hasField(const MessageType& tensor, TensorField field) {
  const auto number = static_cast<uint32_t>(field);
  return hasField(tensor, number, kFieldKinds[number - 1],
                  field > TensorField::kContent && field != TensorField::kFloat8Val);
}

}  // namespace

std::optional<TensorHeader> tryReadTensorHeader(Context& context, MessageRef message) {
  const MessageType& type = message.type();
  if (type.fullName != "tensorflow.TensorProto" || !hasField(type, TensorField::kDtype) ||
      !hasField(type, TensorField::kShape) || !hasField(type, TensorField::kContent)) {
    return std::nullopt;
  }
  const MessageType& shape = *getField(message, TensorField::kShape).message;
  TensorHeader header;
  const bool isValid = hasField(shape, 2, Kind::kMessage, true) &&
                       hasField(*getDimField(shape).message, 1, Kind::kInt64, false) &&
                       readHeader(context, message, header) &&
                       hasField(type, header.dtype->typedField);
  return isValid ? std::optional(header) : std::nullopt;
}

bool isTensorValueField(const Field& field) {
  return field.number <= kFieldKinds.size() && field.number != kVersionNumber;
}

}  // namespace tensorproto::diff
