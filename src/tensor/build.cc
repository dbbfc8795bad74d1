#include "tensor/build.h"

#include <algorithm>

#include "tensor/lanes.h"
#include "wire/window.h"

namespace tensorproto {
namespace {

bool writeHeader(Context& context, const TensorHeader& header, uint64_t valueCount,
                 MessageRef tensor) {
  const uint64_t expectedCount = header.elementCount * header.dtype->componentCount;
  if (valueCount != expectedCount) {
    context.fail(kInvalidTensor, {header.text(), " takes ", formatCount(expectedCount, "value"),
                                  header.dtype->componentCount == 2 ? " (real and imaginary)" : "",
                                  ", but was given ", valueCount});
    return context.setMismatch(expectedCount, valueCount);
  }
  tensor.set(getField(tensor, TensorField::kDtype),
             {.bits = static_cast<uint64_t>(header.dtype->number())});
  const MessageRef shape = tensor.addChild(context.arena, getField(tensor, TensorField::kShape));
  for (const int64_t size : header.shape) {
    const MessageRef dim = shape.addChild(context.arena, getDimField(shape.type()));
    dim.set(getSizeField(dim.type()), {.bits = static_cast<uint64_t>(size)});
  }
  return true;
}

// TensorFlow keeps the unused bits of an int4 or int2 clear. `stored` is a converted copy.
void clearUnusedBits(const Dtype& dtype, Bytes stored) {
  for (uint8_t& byte : std::span(const_cast<uint8_t*>(stored.data()), stored.size())) {
    byte &= (1U << dtype.bits) - 1;
  }
}

// A list of varints is resident, and at its field's width.
Slice toVarintList(Context& context, const Dtype& dtype, const Field& field, Slice stored) {
  const Bytes values = stored.isResident()
                           ? stored.bytes()
                           : Window(context, stored).view({.position = 0, .size = stored.size()});
  if (field.width == dtype.width()) return Slice(values);
  const uint64_t size = uint64_t{values.size()} / dtype.width() * field.width;
  uint8_t* lanes = context.arena.allocate(size);
  expandLanes(values, dtype.width(), dtype.isSigned(), reinterpret_cast<uint32_t*>(lanes));
  return Slice(Bytes(lanes, static_cast<size_t>(size)));
}

// Prepends the packed field one window at a time, so that the values are never all resident.
void prependVarintField(Context& context, const Dtype& dtype, const Field& field, Slice stored,
                        Writer& writer) {
  const uint32_t maxChunkSize = Window::kCapacity / field.width * dtype.width();
  const bool isExpanded = field.width != dtype.width();
  uint8_t* lanes = isExpanded ? context.arena.allocate(Window::kCapacity) : nullptr;
  Window window(context, stored);
  for (uint32_t position = stored.size(); position > 0;) {
    const uint32_t size = std::min(position, maxChunkSize);
    position -= size;
    Bytes chunk = window.view({.position = position, .size = size});
    if (isExpanded) {
      expandLanes(chunk, dtype.width(), dtype.isSigned(), reinterpret_cast<uint32_t*>(lanes));
      chunk = {lanes, size_t{size} / dtype.width() * field.width};
    }
    if (field.width == 8) {
      writer.prependVarints<uint64_t>(chunk);
    } else if (field.isSignedInteger) {
      writer.prependVarints<int32_t>(chunk);
    } else {
      writer.prependVarints<uint32_t>(chunk);
    }
  }
  writer.prependField(makeTag(field.number, WireType::kLength), writer.size());
}

}  // namespace

bool buildNumberTensor(Context& context, const TensorHeader& header, const Numbers& numbers,
                       bool usesTypedField, MessageRef tensor, Writer* writer) {
  const Dtype& dtype = *header.dtype;
  Slice stored{};
  TRY(writeHeader(context, header, numbers.count(), tensor));
  TRY(convertNumbers(context, numbers, dtype, stored));
  const Field& field = getField(tensor, usesTypedField ? dtype.typedField : TensorField::kContent);
  if (field.wireType == WireType::kVarint) {
    if (writer != nullptr && field.kind != Kind::kBool && stored.size() > 0) {
      prependVarintField(context, dtype, field, stored, *writer);
      return true;
    }
    stored = toVarintList(context, dtype, field, stored);
  } else if (dtype.isSigned() && dtype.bits < 8) {
    clearUnusedBits(dtype, stored.bytes());
  }
  tensor.set(field, {.slice = stored});
  return true;
}

bool buildElementTensor(Context& context, const TensorHeader& header, Slice elements,
                        MessageRef tensor) {
  TRY(writeHeader(context, header, elements.size() / sizeof(Value), tensor));
  tensor.set(getField(tensor, header.dtype->typedField), {.slice = elements});
  return true;
}

}  // namespace tensorproto
