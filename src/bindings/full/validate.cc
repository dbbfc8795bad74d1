#include "tensor/validate.h"

#include <emscripten/bind.h>

#include "bindings/session.h"

namespace tensorproto::bindings {
namespace {

bool validateTensorAt(Address type, Address message) {
  return validateTensor(session.context, viewMessage(type, message));
}

}  // namespace

EMSCRIPTEN_BINDINGS(validate) {
  emscripten::function("validateTensor(type, message)", validateTensorAt);
}

}  // namespace tensorproto::bindings
