#include <cstdlib>

#include "api/builtin_schema.h"
#include "api/field_path.h"
#include "api/span_input.h"
#include "api/tensor_state.h"
#include "message/decode.h"
#include "tensor/decode_elements.h"
#include "tensor/decode_numbers.h"
#include "tensor/fields.h"

namespace tensorproto {
namespace api {
namespace {

bool decodeValues(Context& context, MessageRef proto, TensorState& state) {
  const TensorHeader header = state.header();
  Storage storage;
  TRY(findStorage(context, proto, header, storage));
  TensorOutput output(state, context.input);
  if (state.dtype.isNumeric()) return decodeNumbers(context, header, storage, true, output);
  const Field& field = getField(proto, state.dtype.typedField);
  if (field.message == nullptr) return decodeStrings(context, header, storage, output);

  Slice elements{};
  TRY(decodeMessages(context, header, storage, *field.message, elements));
  for (const Value& element : List(field, elements.bytes()).values()) {
    state.messages.push_back(createOwnedMessage(getBuiltinSchema(), context.limits,
                                                {*field.message, element.slots}, context.input));
  }
  return true;
}

}  // namespace

void TensorOutput::begin(uint64_t size) {
  // calloc maps large blocks lazily, so a tensor of zeros takes no physical memory.
  position_ = static_cast<uint8_t*>(std::calloc(std::max<uint64_t>(size, 1), 1));
  if (position_ == nullptr) throw std::bad_alloc();
  state_.memory = {position_, std::free};
  state_.data = {position_, size};
}

const MessageType& getTensorProtoType() {
  return *getBuiltinSchema()->message("tensorflow.TensorProto");
}

Result<Tensor> decodeTensorProto(Context& context, MessageRef proto) {
  TensorHeader header;
  if (!proto || !readHeader(context, proto, header)) return takeError(context);
  auto state = std::make_shared<TensorState>(header);
  if (!decodeValues(context, proto, *state)) return takeError(context);
  return Tensor(std::move(state));
}

}  // namespace api

using namespace api;

Result<Tensor> decodeTensor(std::span<const std::byte> bytes, const Limits& limits) {
  // As an Input, the values are copied straight into the result.
  SpanInput input(toBytes(bytes));
  return runCall(limits, [&](Context& context) -> Result<Tensor> {
    if (!checkInputSize(context, bytes.size())) return takeError(context);
    context.input = &input;
    const Slice slice(context.arena, {.position = 0, .size = input.size()});
    return decodeTensorProto(context,
                             decode(context, getTensorProtoType(), slice, {.defersVarints = true}));
  });
}

Result<Tensor> decodeTensor(const Message& message, std::string_view path) {
  const MessageState& state = MessageState::get(message);
  return runCall(state.limits, [&](Context& context) -> Result<Tensor> {
    MessageRef proto = findMessage(context, state.root, path);
    if (proto) proto = viewAsType(context, proto, getTensorProtoType());
    if (!proto) return takePathError(context, path);
    Result<Tensor> tensor = decodeTensorProto(context, proto);
    if (tensor || path.empty()) return tensor;
    context.error = tensor.error();
    const std::string field = std::exchange(context.error.path, "");
    return takePathError(context, concat({path, field.empty() ? "" : ".", field}));
  });
}

}  // namespace tensorproto
