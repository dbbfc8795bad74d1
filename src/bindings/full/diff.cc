#include "diff/diff.h"

#include <emscripten/bind.h>

#include "bindings/json_result_writer.h"
#include "bindings/session.h"
#include "diff/format.h"

namespace tensorproto::bindings {
namespace {

void writeStatistics(JsonResultWriter& json, const diff::ValueStatistics& values) {
  json.number("count", values.count).number("total", values.total);
  if (values.maxError) {
    // JSON has no literal for infinity, but 1e999 parses as infinity.
    const std::string text = diff::formatReal(*values.maxError, false);
    json.number("maxError", text == "inf" ? "1e999" : text);
  }
  json.number("index", values.index).open('[', "position");
  for (const uint64_t index : values.position) json.number({}, index);
  json.close(']').open('[', "firstPositions");
  for (const auto& position : values.firstPositions) {
    json.open('[');
    for (const uint64_t index : position) json.number({}, index);
    json.close(']');
  }
  json.close(']');
}

Address diffMessages(Address type, Address a, Address b, double absolute, double relative) {
  std::vector<diff::Difference> differences;
  if (!diff::compare(session.context, viewMessage(type, a), viewMessage(type, b),
                     {.absolute = absolute, .relative = relative}, differences)) {
    return 0;
  }
  JsonResultWriter json;
  json.open('[');
  for (const auto& [path, left, right, values] : differences) {
    const char* kind = values          ? "values"
                       : left.empty()  ? "added"
                       : right.empty() ? "removed"
                                       : "changed";
    json.open('{').text("path", path).text("kind", kind);
    if (!left.empty()) json.text("a", left);
    if (!right.empty()) json.text("b", right);
    if (values) writeStatistics(json, *values);
    json.close('}');
  }
  return json.close(']').finish();
}

}  // namespace

EMSCRIPTEN_BINDINGS(diff) { emscripten::function("diff", diffMessages); }

}  // namespace tensorproto::bindings
