#include <emscripten/bind.h>

#include "bindings/json_result_writer.h"
#include "bindings/session.h"
#include "json/parse.h"
#include "json/print.h"
#include "text/parse.h"
#include "text/print.h"

namespace tensorproto::bindings {
namespace {

Address fromText(Address type, Address text, uint32_t size, bool ignoresUnknown,
                 int32_t mergesDuplicates) {
  return toAddress(parseText(session.context, at<const MessageType>(type), viewText(text, size),
                             createParseOptions(ignoresUnknown, mergesDuplicates)));
}

Address toText(Address type, Address message, bool ignoresUnknown) {
  Buffer& out = createTextBuffer();
  const bool printed = printText(session.context, viewMessage(type, message), out,
                                 {.ignoresUnknown = ignoresUnknown});
  return printed ? createTextResult(out.text()) : 0;
}

Address fromJson(Address type, Address text, uint32_t size, bool ignoresUnknown) {
  return toAddress(parseJson(session.context, at<const MessageType>(type), viewText(text, size),
                             createParseOptions(ignoresUnknown)));
}

Address toJson(Address type, Address message, uint32_t indent, bool usesProtoNames,
               bool emitsDefaults, bool ignoresUnknown) {
  Buffer& out = createTextBuffer();
  const JsonOptions options{.indent = indent,
                            .usesProtoNames = usesProtoNames,
                            .emitsDefaults = emitsDefaults,
                            .ignoresUnknown = ignoresUnknown};
  return printJson(session.context, viewMessage(type, message), out, options)
             ? createTextResult(out.text())
             : 0;
}

Address takeIgnored() {
  JsonResultWriter json;
  json.open('[');
  for (const auto& [path, location] : session.ignored) {
    json.open('{').text("path", path).number("line", location.line);
    json.number("column", location.column).close('}');
  }
  return json.close(']').finish();
}

}  // namespace

EMSCRIPTEN_BINDINGS(text) {
  emscripten::function("fromText", fromText);
  emscripten::function("toText", toText);
  emscripten::function("fromJson", fromJson);
  emscripten::function("toJson", toJson);
  emscripten::function("takeIgnored", takeIgnored);
}

}  // namespace tensorproto::bindings
