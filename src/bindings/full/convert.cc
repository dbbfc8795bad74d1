#include <emscripten/bind.h>

#include "bindings/session.h"
#include "message/decode.h"

namespace tensorproto::bindings {
namespace {

// The printers and diff require a resident message, which decodeInput() does not return.
Address decodeResident(Address type, Address bytes, uint32_t size) {
  return toAddress(
      decode(session.context, at<const MessageType>(type), Slice(viewText(bytes, size))));
}

bool hasUnknownFields() { return session.context.hasUnknownFields; }

}  // namespace

EMSCRIPTEN_BINDINGS(convert) {
  emscripten::function("decodeResident(type, bytes, size)", decodeResident);
  emscripten::function("hasUnknownFields", hasUnknownFields);
}

}  // namespace tensorproto::bindings
