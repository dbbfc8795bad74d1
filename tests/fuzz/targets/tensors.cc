// The input is a binary TensorProto.
#include "fuzz/support/messages.h"
#include "fuzz/support/target.h"
#include "interchange/print_numbers.h"
#include "message/decode.h"
#include "support/core.h"
#include "support/wire.h"
#include "tensor/build.h"
#include "tensor/decode_elements.h"
#include "tensor/decode_numbers.h"

namespace tensorproto::test::fuzz::tensors_target {
namespace {

const MessageType& getTensorType() { return core::getType("tensorflow.TensorProto"); }

struct Tensor {
  const Dtype* dtype;
  std::vector<int64_t> shape;
  // The output that JavaScript receives. Resources and variants are encoded.
  std::string values;

  bool operator==(const Tensor&) const = default;
};

bool readValues(TestCallContext& call, MessageRef message, const TensorHeader& header,
                bool keepsBits, std::string& values) {
  Context& context = call.context;
  Storage storage;
  TRY(findStorage(context, message, header, storage));
  if (const MessageType* type = getField(message, header.dtype->typedField).message) {
    Slice list;
    TRY(decodeMessages(context, header, storage, *type, list));
    const List elements(getField(message, header.dtype->typedField), list.bytes());
    check(elements.size() == header.elementCount);
    for (uint32_t i = 0; i < elements.size(); ++i) {
      values +=
          Wire().bytes(1, core::encodeMessage(call, {*type, elements[i].slots}).value.value());
    }
    return true;
  }
  TRY(header.dtype->isNumeric() ? decodeNumbers(context, header, storage, keepsBits, call)
                                : decodeStrings(context, header, storage, call));
  values = call.output();
  return true;
}

// If `isResident` is false, streams from the input, as the decodeTensor binding does.
std::optional<Tensor> decodeTensor(std::string_view bytes, bool isResident, bool keepsBits) {
  TestCallContext call(bytes);
  call.context.limits.maxTensorBytes = 200'000;
  const MessageRef message =
      decode(call.context, getTensorType(), isResident ? Slice(call.resident()) : call.external(),
             {.defersVarints = !isResident});
  TensorHeader header;
  std::string values;
  if (message && readHeader(call.context, message, header) &&
      readValues(call, message, header, keepsBits, values)) {
    return Tensor{header.dtype, {header.shape.begin(), header.shape.end()}, values};
  }
  checkError(call.context.error);
  return std::nullopt;
}

// Returns the dtype of the typed array that holds the numbers of `dtype`, or a small float's bits.
const Dtype* findArrayDtype(const Dtype& dtype) {
  const Dtype::Family family =
      dtype.family == Dtype::Family::kSmallFloat ? Dtype::Family::kUnsigned : dtype.family;
  for (int number = 1;; ++number) {
    const Dtype* array = findDtype(number);
    if (array->family == family && array->bits == 8 * dtype.width() && array->componentCount == 1 &&
        !array->name.starts_with('q')) {
      return array;
    }
  }
}

// Encodes the numbers of `tensor` as a TensorProto of `dtype`. Returns nullopt if they are out of
// range.
std::optional<std::string> buildTensor(const Tensor& tensor, const Dtype& dtype,
                                       bool usesTypedField) {
  TestCallContext call(tensor.values);
  TensorHeader header;
  check(makeHeader(call.context, dtype.number(), tensor.shape, header));
  const MessageRef message = MessageRef::create(call.context.arena, getTensorType());
  const bool areBits = &dtype == tensor.dtype && dtype.family == Dtype::Family::kSmallFloat;
  const Numbers numbers{
      .type = findArrayDtype(*tensor.dtype), .bytes = call.external(), .areBits = areBits};
  if (buildNumberTensor(call.context, header, numbers, usesTypedField, message)) {
    return core::encodeMessage(call, message).value;
  }
  checkError(call.context.error);
  return std::nullopt;
}

void checkNumbers(const Tensor& bits, const Tensor& widened, uint32_t choice) {
  const std::string bytes = buildTensor(bits, *bits.dtype, choice % 2 == 0).value();
  check(decodeTensor(bytes, false, true) == bits, {bytes});

  const Dtype* other = findDtype((choice / 2 % 33) + 1);
  if (other->isNumeric() && bits.values.size() < 10'000) {
    const auto converted = buildTensor(bits, *other, choice % 2 == 0);
    if (converted) check(decodeTensor(*converted, true, false).has_value(), {*converted});
  }

  const size_t width = getDecodedElementSize(*widened.dtype);
  Buffer text;
  for (size_t position = 0; position < widened.values.size() && position < 4 * width;
       position += width) {
    appendElement(text, *widened.dtype,
                  TestCallContext(widened.values.substr(position, width)).resident().data());
  }
}

void checkStrings(const Tensor& tensor) {
  size_t count = 1;
  for (const int64_t size : tensor.shape) count *= size;
  const auto offset = [&](size_t i) { return load<uint32_t>(&tensor.values[4 * i]); };
  check(offset(0) == 0 && (4 * (count + 1)) + offset(count) == tensor.values.size());
  for (size_t i = 0; i < count; ++i) check(offset(i) <= offset(i + 1));
}

void runTarget(std::string_view input) {
  const auto tensor = decodeTensor(input, true, false);
  check(decodeTensor(input, false, false) == tensor);
  if (!tensor) return;
  const uint32_t choice = hashText(input);
  if (tensor->dtype->isNumeric())
    checkNumbers(decodeTensor(input, false, true).value(), *tensor, choice);
  if (tensor->dtype->family == Dtype::Family::kString) checkStrings(*tensor);

  std::string mutated(input);
  mutated[choice % input.size()] ^= 1;
  Context context;
  if (const MessageRef other = decode(context, getTensorType(), Slice(mutated))) {
    checkDiff(context, decode(context, getTensorType(), Slice(input)), other);
  }
}

const Target kTarget("tensors", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::tensors_target
