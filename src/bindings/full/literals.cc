#include <emscripten/bind.h>

#include "bindings/session.h"
#include "literals/format.h"
#include "literals/guess.h"
#include "literals/parse.h"

// A language is passed as its index in `byteLanguages`, and none as -1.
namespace tensorproto::bindings {
namespace {

using literals::Language;

bool parseBytes(Address text, uint32_t size, int language) {
  Buffer& bytes = createByteBuffer();
  const auto named = language < 0 ? std::nullopt : std::optional(static_cast<Language>(language));
  TRY(literals::parseBytes(session.context, viewText(text, size), named, bytes));
  getHostOutput().begin(bytes.size());
  getHostOutput().write(asBytes(bytes.text()));
  return true;
}

Address formatBytes(Address bytes, uint32_t size, int language) {
  Buffer& out = createTextBuffer();
  literals::formatBytes(asBytes(viewText(bytes, size)), static_cast<Language>(language), out);
  return createTextResult(out.text());
}

int guessByteLanguage(Address text, uint32_t size, bool isComplete) {
  const Source source(session.context, viewText(text, size));
  const auto language = literals::guessLanguage(source.text(), isComplete);
  return language ? static_cast<int>(*language) : -1;
}

}  // namespace

EMSCRIPTEN_BINDINGS(literals) {
  emscripten::function("parseBytes", parseBytes);
  emscripten::function("formatBytes", formatBytes);
  emscripten::function("guessByteLanguage", guessByteLanguage);
}

}  // namespace tensorproto::bindings
