#include "tensor/storage.h"

#include "wire/packed.h"

namespace tensorproto {
namespace {

// Varints that the decoder left in the input must be valid, even if nothing will use them.
COLD bool validateUnusedVarints(Context& context, const Field& field, Slice values) {
  if (field.wireType != WireType::kVarint || values.isResident()) return true;
  Reader reader(context, values);
  PackedVarints varints(reader, {.position = 0, .size = reader.size()});
  uint8_t* chunk = context.arena.allocate((8 * PackedVarints::kChunkSize) + kVarintOutputSlack);
  while (!varints.done()) {
    if (varints.next(chunk, field.width) != 0) continue;
    context.error.path = field.name;
    return false;
  }
  return true;
}

}  // namespace

bool findStorage(Context& context, MessageRef tensor, const TensorHeader& header,
                 Storage& storage) {
  const Field& content = getField(tensor, TensorField::kContent);
  const Field& typed = getField(tensor, header.dtype->typedField);
  storage.isContent = tensor.isSet(content);
  storage.field = storage.isContent ? &content : &typed;
  storage.values = tensor.slice(*storage.field);
  return tensor.forEachSet([&](const Field& field) {
    if (storage.isContent)
      return !field.isRepeated || validateUnusedVarints(context, field, tensor.slice(field));
    const bool holdsValues = field.isRepeated || field.kind == Kind::kBytes;
    if (!holdsValues || &field == &typed) return true;
    failTensor(context, field,
               {header.dtype->name, " values belong in ", typed.name, ", not in ", field.name});
    return context.setMismatch(typed.name, field.name);
  });
}

bool checkValueCount(Context& context, const TensorHeader& header, const Storage& storage,
                     uint64_t elements) {
  // tf.zeros([0]) is stored as a fill value for no elements, so one value is never too many.
  if (elements <= header.elementCount || elements == 1) return true;
  failTensor(
      context, *storage.field,
      {formatCount(elements, "value"), " for the ", formatCount(header.elementCount, "element"),
       " of ", header.text(), header.shape.empty() ? "; is the shape left out?" : ""});
  return context.setMismatch(header.elementCount, elements);
}

}  // namespace tensorproto
