#include "diff/elements.h"

#include "diff/format.h"
#include "tensor/decode_elements.h"
#include "tensor/decode_numbers.h"

namespace tensorproto::diff {

using enum Dtype::Family;

bool Elements::decode(Elements& a, Elements& b) {
  TRY(a.locateStorage() && b.locateStorage());
  if (a.dtype_.family == kMessage) a.size_ = b.size_ = std::max(a.size_, b.size_);
  return a.decodeLocated() && b.decodeLocated();
}

bool Elements::locateStorage() {
  TRY(findStorage(context_, tensor_, header_, storage_));
  // In tensor_content, each element takes at least one byte. The decoder checks the exact size.
  const Field& field = *storage_.field;
  const uint32_t storedCount =
      storage_.values.size() /
      (field.isRepeated ? getElementSize(field) * dtype_.componentCount : 1);
  size_ = std::min<uint64_t>(header_.elementCount, std::max(storedCount, 1U));
  return !storage_.isContent || size_ == header_.elementCount ||
         failTensor(context_, field,
                    {"expected at least ", header_.elementCount, " bytes for ", header_.text(),
                     ", got ", storedCount});
}

bool Elements::decodeLocated() {
  TensorHeader stored = header_;
  stored.elementCount = size_;
  if (dtype_.family == kMessage) {
    Slice messages{};
    TRY(decodeMessages(context_, stored, storage_, *typedField().message, messages));
    bytes_ = messages.text();
    return true;
  }
  TRY(dtype_.isNumeric() ? decodeNumbers(context_, stored, storage_, false, *this)
                         : decodeStrings(context_, stored, storage_, *this));
  if (!bytes_.empty()) return true;
  while (converted_.size() < resultSize_) converted_.append('\0');
  bytes_ = converted_.text();
  return true;
}

void Elements::write(Bytes bytes) {
  if (bytes.size() == resultSize_ && bytes.data() == storage_.values.bytes().data()) {
    bytes_ = asText(bytes);
    return;
  }
  converted_.reserve(resultSize_ - converted_.size());
  converted_.append(asText(bytes));
}

uint64_t Elements::integer(uint32_t index) const {
  return loadInteger(dtype_, getElementAddress(index, dtype_.width()));
}

double Elements::real(uint32_t index, uint32_t component) const {
  const size_t width = dtype_.bits == 64 ? 8 : 4;
  const char* from = getElementAddress(index, width * dtype_.componentCount) + (component * width);
  return width == 8 ? load<double>(from) : load<float>(from);
}

std::string_view Elements::text(uint32_t index) const {
  const char* offsets = getElementAddress(index, 4);
  const auto start = load<uint32_t>(offsets);
  return bytes_.substr((4 * (size_t{size_} + 1)) + start, load<uint32_t>(offsets + 4) - start);
}

MessageRef Elements::message(uint32_t index) const {
  return {*typedField().message, load<Value>(getElementAddress(index, sizeof(Value))).slots};
}

std::string Elements::formatElement(uint32_t index, size_t from) const {
  if (dtype_.family == kString) return formatText(text(index), from);
  if (dtype_.family == kMessage) {
    return formatValue(context_, typedField(), message(index).asValue());
  }
  if (dtype_.family <= kUnsigned) return formatInteger(dtype_, integer(index));
  const bool isFloat = dtype_.bits < 64;
  return dtype_.componentCount == 1 ? formatReal(real(index), isFloat)
                                    : formatComplex(real(index), real(index, 1), isFloat);
}

}  // namespace tensorproto::diff
