#include <emscripten/bind.h>

#include "bindings/session.h"
#include "dataset/print_features.h"

namespace tensorproto::bindings {
namespace {

Address printFeatures(Address type, Address example) {
  Buffer& out = createTextBuffer();
  const bool isPrinted = dataset::printFeatures(session.context, viewMessage(type, example), out);
  return isPrinted ? createTextResult(out.text()) : 0;
}

}  // namespace

EMSCRIPTEN_BINDINGS(dataset) {
  emscripten::function("printFeatures(type, example)", printFeatures);
}

}  // namespace tensorproto::bindings
