// Creates, converts and encodes tensors.

#include "api/builtin_schema.h"
#include "api/tensor_state.h"
#include "tensor/build.h"
#include "tensor/decode_numbers.h"
#include "tensor/fields.h"

namespace tensorproto {

using namespace api;

namespace {

Numbers describeNumbers(const TensorState& state) {
  // buildNumberTensor masks int4 and int2 in place. As int8 they are converted, and so copied,
  // first.
  const bool isNarrow = state.dtype.isSigned() && state.dtype.bits < 8;
  return {.type = isNarrow ? findDtype(std::to_underlying(DataType::kInt8)) : &state.dtype,
          .bytes = Slice(state.data),
          .areBits = false};
}

template <typename String>
bool buildStringProto(Context& context, const TensorHeader& header, std::span<const String> values,
                      MessageRef proto) {
  // Each element has a tag and a length.
  uint64_t minEncodedSize = 0;
  for (const std::string_view value : values) minEncodedSize += value.size() + 2;
  TRY(checkInputSize(context, minEncodedSize));
  TRY(checkListSize(context, values.size(), sizeof(Value)));
  const std::span elements = context.arena.makeArray<Value>(values.size());
  for (size_t index = 0; index < values.size(); ++index) {
    elements[index].slice = Slice(std::string_view(values[index]));
  }
  return buildElementTensor(context, header, Slice(toBytes(std::as_bytes(elements))), proto);
}

bool buildMessageProto(Context& context, const TensorHeader& header,
                       std::span<const Message> values, MessageRef proto) {
  if (header.dtype->family != Dtype::Family::kMessage) {
    return context.fail(kWrongType,
                        {"expected dtype resource or variant, got ", header.dtype->name});
  }
  TRY(checkListSize(context, values.size(), sizeof(Value)));
  const MessageType& type = *getField(proto, header.dtype->typedField).message;
  const std::span elements = context.arena.makeArray<Value>(values.size());
  for (size_t index = 0; index < values.size(); ++index) {
    const MessageRef element = viewAsType(context, MessageState::get(values[index]).root, type);
    TRY(element);
    elements[index] = element.asValue();
  }
  return buildElementTensor(context, header, Slice(toBytes(std::as_bytes(elements))), proto);
}

bool buildProto(Context& context, const Tensor& tensor, bool usesTypedField, MessageRef proto) {
  const TensorState& state = TensorState::get(tensor);
  if (state.dtype.isNumeric()) {
    return checkInputSize(context, state.data.size()) &&
           buildNumberTensor(context, state.header(), describeNumbers(state), usesTypedField,
                             proto);
  }
  if (tensor.dtype() != DataType::kString) {
    return buildMessageProto(context, state.header(), state.messages, proto);
  }
  const auto strings = tensor.strings();
  if (!strings) throw std::bad_alloc();
  return buildStringProto<std::string_view>(context, state.header(), *strings, proto);
}

// Returns the tensor of the TensorProto that `build(context, header, proto)` fills.
template <typename Build>
Result<Tensor> buildTensor(DataType dtype, ShapeView shape, const Limits& limits, Build build) {
  return runCall(limits, [&](Context& context) -> Result<Tensor> {
    const MessageRef proto = MessageRef::create(context.arena, getTensorProtoType());
    TensorHeader header;
    if (!makeHeader(context, std::to_underlying(dtype), shape, header) ||
        !build(context, header, proto)) {
      return takeError(context);
    }
    return decodeTensorProto(context, proto);
  });
}

template <typename String>
Result<Tensor> createStringTensor(ShapeView shape, std::span<const String> values,
                                  const Limits& limits) {
  return buildTensor(DataType::kString, shape, limits,
                     [&](Context& context, const TensorHeader& header, MessageRef proto) {
                       return buildStringProto(context, header, values, proto);
                     });
}

bool checkNumeric(Context& context, const Dtype& dtype) {
  return dtype.isNumeric() ||
         context.fail(kWrongType, {"expected a numeric dtype, got ", dtype.name});
}

bool checkByteCount(Context& context, const TensorHeader& header, uint64_t byteCount) {
  const uint64_t elementSize = uint64_t{header.dtype->width()} * header.dtype->componentCount;
  const uint64_t expected = header.elementCount * elementSize;
  if (byteCount == expected) {
    return checkTensorSize(context, header, elementSize) && checkInputSize(context, byteCount);
  }
  context.fail(kInvalidTensor,
               {header.text(), ": expected ", formatCount(header.elementCount, "element"), " in ",
                formatCount(expected, "byte"), ", got ", formatCount(byteCount, "byte")});
  return context.setMismatch(expected, byteCount);
}

}  // namespace

Result<Tensor> createTensorFromBytes(DataType dtype, ShapeView shape,
                                     std::span<const std::byte> bytes, const Limits& limits) {
  return runCall(limits, [&](Context& context) -> Result<Tensor> {
    TensorHeader header;
    if (!makeHeader(context, std::to_underlying(dtype), shape, header) ||
        !checkNumeric(context, *header.dtype) || !checkByteCount(context, header, bytes.size())) {
      return takeError(context);
    }
    auto state = std::make_shared<TensorState>(header);
    TensorOutput output(*state);
    if (!decodeRawNumbers(context, *header.dtype, Slice(toBytes(bytes)), 0, true, output)) {
      return takeError(context);
    }
    return Tensor(std::move(state));
  });
}

Result<Tensor> createTensor(ShapeView shape, std::span<const std::string_view> values,
                            const Limits& limits) {
  return createStringTensor(shape, values, limits);
}

Result<Tensor> createTensor(ShapeView shape, std::span<const std::string> values,
                            const Limits& limits) {
  return createStringTensor(shape, values, limits);
}

Result<Tensor> createTensor(DataType dtype, ShapeView shape, std::span<const Message> values,
                            const Limits& limits) {
  return buildTensor(dtype, shape, limits,
                     [&](Context& context, const TensorHeader& header, MessageRef proto) {
                       return buildMessageProto(context, header, values, proto);
                     });
}

Result<Tensor> Tensor::convert(DataType dtype, const ConvertOptions& options) const {
  if (dtype == this->dtype()) return *this;
  return buildTensor(
      dtype, shape(), options.limits,
      [&](Context& context, const TensorHeader& header, MessageRef proto) {
        TRY(checkNumeric(context, state_->dtype) && checkNumeric(context, *header.dtype));
        if (header.dtype->componentCount != state_->dtype.componentCount) {
          return context.fail(kWrongType, {"cannot convert ", state_->dtype.name, " to ",
                                           header.dtype->name, ": only one of them is complex"});
        }
        TRY(checkInputSize(context, state_->data.size()));
        Numbers numbers = describeNumbers(*state_);
        numbers.allowsOverflow = options.allowOverflow;
        return buildNumberTensor(context, header, numbers, false, proto);
      });
}

Result<std::vector<std::byte>> encodeTensor(const Tensor& tensor,
                                            const TensorProtoOptions& options) {
  return runCall(options.limits, [&](Context& context) -> Result<std::vector<std::byte>> {
    const MessageRef proto = MessageRef::create(context.arena, getTensorProtoType());
    if (!buildProto(context, tensor, options.typedFields, proto)) return takeError(context);
    return encodeToVector(context, proto);
  });
}

Result<Message> toTensorProto(const Tensor& tensor, const TensorProtoOptions& options) {
  return runCall(options.limits, [&](Context& context) -> Result<Message> {
    const MessageRef proto = MessageRef::create(context.arena, getTensorProtoType());
    if (!buildProto(context, tensor, options.typedFields, proto)) return takeError(context);
    return createOwnedMessage(getBuiltinSchema(), options.limits, proto);
  });
}

}  // namespace tensorproto
