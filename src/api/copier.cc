#include "api/copier.h"

#include "message/maps.h"

namespace tensorproto::api {

MessageRef Copier::copyMessage(MessageRef source) {
  const MessageRef target = MessageRef::create(arena_, source.type());
  byteCount_ += (source.type().fields.size() + 2) * sizeof(Value);
  source.forEachInReverse([&](const Field& field) {
    if (field.isRepeated) {
      copyList(source, field, target);
    } else {
      target.set(field, copyValue(field, source.get(field)));
    }
  });
  if (const Bytes unknown = source.unknown(); !unknown.empty()) {
    copySlice(Slice(unknown), target.extendUnknown(arena_, unknown.size()));
  }
  return target;
}

Value Copier::copyValue(const Field& field, Value source) {
  if (field.isScalar()) return source;
  if (field.message != nullptr) return copyMessage({*field.message, source.slots}).asValue();
  uint8_t* bytes = arena_.allocate(source.slice.size());
  copySlice(source.slice, bytes);
  return {.slice = Slice(Bytes(bytes, source.slice.size()))};
}

void Copier::copyList(MessageRef source, const Field& field, MessageRef target) {
  const Slice elements =
      field.isMap ? Slice(getSortedEntries(source, field).bytes()) : source.slice(field);
  uint8_t* list = target.extendList(arena_, field, elements.size(), 0);
  copySlice(elements, list);
  if (field.isScalar()) return;
  for (Value& value : std::span(reinterpret_cast<Value*>(list), elements.size() / sizeof(Value))) {
    value = copyValue(field, value);
  }
}

void Copier::copySlice(Slice source, uint8_t* target) {
  byteCount_ += source.size();
  source.isResident() ? copyBytes(target, source.bytes()) : input_->read(source.range(), target);
}

}  // namespace tensorproto::api
