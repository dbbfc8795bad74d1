#include "bindings/session.h"

#include <emscripten/bind.h>

#include "base/nearest.h"
#include "bindings/json_result_writer.h"

namespace tensorproto::bindings {
namespace {

void setLimits(uint32_t maxDepth, double maxMessageBytes, double maxTensorBytes) {
  session.context.limits = {.maxDepth = maxDepth,
                            .maxMessageBytes = static_cast<uint64_t>(maxMessageBytes),
                            .maxTensorBytes = static_cast<uint64_t>(maxTensorBytes)};
}

Address takeError() {
  const Error& error = session.context.error;
  JsonResultWriter json;
  json.open('{').text("code", getName(error.code)).text("reason", error.reason);
  if (!error.path.empty()) json.text("path", error.path);
  if (!error.excerpt.empty()) json.text("excerpt", error.excerpt);
  if (!error.expected.empty()) json.text("expected", error.expected).text("actual", error.actual);
  if (error.hint) json.text("hint", getName(*error.hint));
  if (error.offset) json.number("offset", *error.offset);
  if (error.location.line != 0) {
    json.number("line", error.location.line).number("column", error.location.column);
  }
  return json.close('}').finish();
}

// The text is a misspelled name followed by the valid names. Each ends with a line feed.
Address findNearestName(Address address, uint32_t size) {
  std::string_view lines = viewText(address, size);
  const auto takeLine = [&lines] {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(line.size() + 1);
    return line;
  };
  NearestName nearest(takeLine());
  while (!lines.empty()) nearest.addCandidate(takeLine());
  return createTextResult(nearest.best());
}

}  // namespace

DIRECT_EXPORT Address allocateBytes(double size) {
  return toAddress(session.context.arena.allocate(static_cast<uint64_t>(size)));
}

DIRECT_EXPORT void resetSession() {
  session.context.reset();
  session.text.reset();
}

EMSCRIPTEN_BINDINGS(session) {
  emscripten::function("setLimits(maxDepth, maxMessageBytes, maxTensorBytes)", setLimits);
  emscripten::function("takeError", takeError);
  emscripten::function("nearestName(lines, size)", findNearestName);
}

}  // namespace tensorproto::bindings
