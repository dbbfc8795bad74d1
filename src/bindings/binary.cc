#include <emscripten/bind.h>

#include "bindings/session.h"
#include "message/decode.h"
#include "message/encode.h"
#include "wire/reader.h"

namespace tensorproto::bindings {
namespace {

// Returns -1 on failure.
double computeByteLength(Address type, Address message) {
  Writer writer(session.context.arena);
  if (!encode(session.context, viewMessage(type, message), writer)) return -1;
  return static_cast<double>(writer.size());
}

bool areMessagesEqual(Address type, Address a, Address b) {
  return haveEqualEncoding(session.context.arena, viewMessage(type, a), viewMessage(type, b));
}

bool isValidWireFormat(Address bytes, uint32_t size) {
  return Reader(session.context, Slice(viewText(bytes, size)))
      .skipFields({.position = 0, .size = size});
}

}  // namespace

DIRECT_EXPORT Address decodeInput(Address type, uint32_t size) {
  const Slice input(session.context.arena, {.position = 0, .size = size});
  return toAddress(decode(session.context, at<const MessageType>(type), input));
}

// Returns the address of a Slice, or 0 on failure. If the slice is empty, the result is the output.
DIRECT_EXPORT Address encodeOutput(Address type, Address message) {
  // JavaScript copies a result fastest if it is a single block.
  Writer writer(session.context.arena, 16 << 10);
  if (!encode(session.context, viewMessage(type, message), writer)) return 0;
  if (writer.isContiguous() && writer.size() != 0) return createTextResult(asText(writer.join()));
  writer.writeTo(getHostOutput());
  return createTextResult({});
}

EMSCRIPTEN_BINDINGS(binary) {
  emscripten::function("byteLength(type, message)", computeByteLength);
  emscripten::function("equals(type, a, b)", areMessagesEqual);
  emscripten::function("isValidWireFormat(bytes, size)", isValidWireFormat);
}

}  // namespace tensorproto::bindings
