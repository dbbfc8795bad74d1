#include "bindings/tensors.h"

#include "bindings/session.h"
#include "message/decode.h"
#include "message/encode.h"
#include "tensor/build.h"
#include "tensor/decode_elements.h"
#include "tensor/decode_numbers.h"

namespace tensorproto::bindings {
namespace {

bool decodeValues(MessageRef tensor, const TensorHeader& header, bool keepsBits, Slice& messages) {
  Context& context = session.context;
  Storage storage;
  TRY(findStorage(context, tensor, header, storage));
  if (header.dtype->isNumeric()) {
    return decodeNumbers(context, header, storage, keepsBits, getHostOutput());
  }
  const MessageType* type = getField(tensor, header.dtype->typedField).message;
  return type == nullptr ? decodeStrings(context, header, storage, getHostOutput())
                         : decodeMessages(context, header, storage, *type, messages);
}

}  // namespace

// Decodes `message`, or the input if `message` is 0. Numbers and strings go to the output.
DIRECT_EXPORT Address decodeTensor(Address type, Address message, bool keepsBits) {
  Context& context = session.context;
  const MessageRef tensor = message != 0 ? viewMessage(type, message)
                                         : decode(context, at<const MessageType>(type),
                                                  getHostInput(), {.defersVarints = true});
  TensorHeader header;
  auto& decoded = context.arena.make<DecodedTensor>();
  if (!tensor || !readHeader(context, tensor, header) ||
      !decodeValues(tensor, header, keepsBits, decoded.messages)) {
    return 0;
  }
  decoded.dtype = header.dtype->number();
  decoded.rank = header.shape.size();
  decoded.shape = header.shape.data();
  return toAddress(&decoded);
}

DIRECT_EXPORT Address buildTensor(Address type, Address address) {
  Context& context = session.context;
  const auto& request = at<const TensorRequest>(address);
  const std::span shape(reinterpret_cast<const int64_t*>(request.shape.bytes().data()),
                        request.shape.size() / sizeof(int64_t));
  TensorHeader header;
  if (!makeHeader(context, request.dtype, shape, header)) return 0;
  const MessageRef tensor = MessageRef::create(context.arena, at<const MessageType>(type));
  const Numbers numbers{.type = findDtype(request.arrayDtype),
                        .bytes = request.values,
                        .areBits = request.areBits != 0,
                        .allowsOverflow = request.allowsOverflow != 0};
  Writer writer(context.arena, 16 << 10);
  const bool isBuilt =
      header.dtype->isNumeric()
          ? buildNumberTensor(context, header, numbers, request.usesTypedField != 0, tensor,
                              request.isEncoded != 0 ? &writer : nullptr)
          : buildElementTensor(context, header, request.values, tensor);
  if (!isBuilt) return 0;
  if (request.isEncoded != 0) {
    if (!encode(context, tensor, writer)) return 0;
    writer.writeTo(getHostOutput());
  }
  return toAddress(tensor);
}

}  // namespace tensorproto::bindings
