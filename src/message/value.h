#pragma once

#include <cstdint>

#include "base/arena.h"
#include "base/slice.h"
#include "schema/types.h"

namespace tensorproto {

// One value of a field. The field's kind determines the active member.
union Value {
  // A number, bool or enum. Signed integers are sign-extended, and floats are their bits.
  uint64_t bits;
  // A string or bytes. In a message's slot, also the elements of a repeated field.
  Slice slice;
  // The slots of a message.
  Value* slots;
};

// Loads the value at `from`, in a slot or a list. For a scalar, only `field.width` bytes are read.
inline Value loadValue(const Field& field, const void* from) {
  if (field.width == 0) return load<Value>(from);
  if (field.width == 8) return {.bits = load<uint64_t>(from)};
  if (field.width == 1) return {.bits = load<uint8_t>(from)};
  return {.bits = field.isSignedInteger ? static_cast<uint64_t>(int64_t{load<int32_t>(from)})
                                        : load<uint32_t>(from)};
}

// A list of scalars has the layout of a typed array. Other elements are Values.
inline size_t getElementSize(const Field& field) {
  return field.isScalar() ? field.width : sizeof(Value);
}

// The elements of a repeated field, which must be resident.
class List {
 public:
  List(const Field& field, Bytes elements) : field_(&field), elements_(elements) {}

  [[nodiscard]] bool empty() const { return elements_.empty(); }
  [[nodiscard]] uint32_t size() const { return elements_.size() / getElementSize(*field_); }
  [[nodiscard]] Bytes bytes() const { return elements_; }
  // Requires a list of strings, bytes or messages.
  [[nodiscard]] std::span<const Value> values() const {
    return {reinterpret_cast<const Value*>(elements_.data()), elements_.size() / sizeof(Value)};
  }
  Value operator[](size_t index) const {
    return loadValue(*field_, &elements_[index * getElementSize(*field_)]);
  }

 private:
  const Field* field_;
  Bytes elements_;
};

}  // namespace tensorproto
