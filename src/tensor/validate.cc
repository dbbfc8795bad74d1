#include "tensor/validate.h"

#include <algorithm>

#include "tensor/content_elements.h"
#include "tensor/decode_numbers.h"

namespace tensorproto {
namespace {

// The number of VariantTensorDataProto.tensors.
constexpr uint32_t kVariantTensorsField = 3;

bool validateAtDepth(Context& context, MessageRef tensor, uint32_t depth);

// `variant` is element `index` of `field`, at nesting depth `depth`.
bool validateVariant(Context& context, const Field& field, uint64_t index, MessageRef variant,
                     uint32_t depth) {
  const Field& tensorsField = *variant.type().findByNumber(kVariantTensorsField);
  const List tensors = variant.list(tensorsField);
  for (uint32_t i = 0; i < tensors.size(); ++i) {
    if (validateAtDepth(context, {*tensorsField.message, tensors[i].slots}, depth + 1)) continue;
    std::string& path = context.error.path;
    path = concat({field.name, "[", index, "].", tensorsField.name, "[", i, "]",
                   path.empty() ? "" : ".", path});
    return false;
  }
  return true;
}

bool validateElements(Context& context, const TensorHeader& header, const Storage& storage,
                      const MessageType* type, uint32_t depth) {
  const bool isVariant = header.dtype->typedField == TensorField::kVariantVal;
  if (storage.isContent) {
    ContentElements content(context, storage);
    TRY(content.validate(header));
    for (uint64_t i = 0; type != nullptr && i < header.elementCount; ++i) {
      const MessageRef element = content.readMessage(*type, depth);
      TRY(element);
      TRY(!isVariant || validateVariant(context, *storage.field, i, element, depth));
    }
    return true;
  }
  const List elements(*storage.field, storage.values.bytes());
  TRY(checkValueCount(context, header, storage, elements.size()));
  for (uint32_t i = 0; isVariant && i < elements.size(); ++i) {
    TRY(validateVariant(context, *storage.field, i, {*type, elements[i].slots}, depth));
  }
  return true;
}

bool validateAtDepth(Context& context, MessageRef tensor, uint32_t depth) {
  if (depth > std::min(context.limits.maxDepth, kMaxRecursionDepth)) return context.failTooDeep();
  TensorHeader header;
  Storage storage;
  TRY(readHeader(context, tensor, header));
  TRY(findStorage(context, tensor, header, storage));
  if (header.dtype->isNumeric()) return validateNumbers(context, header, storage);
  const MessageType* elementType = getField(tensor, header.dtype->typedField).message;
  return validateElements(context, header, storage, elementType, depth + 1);
}

}  // namespace

bool validateTensor(Context& context, MessageRef tensor) {
  return validateAtDepth(context, tensor, 0);
}

}  // namespace tensorproto
