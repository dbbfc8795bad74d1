// The input is a line with a type name, a line with a path, a line with a value in text format, and
// then a document in text format or JSON.
#include <optional>

#include "edit/document.h"
#include "edit/format.h"
#include "fuzz/support/messages.h"
#include "fuzz/support/target.h"
#include "json/parse.h"
#include "message/decode.h"
#include "message/encode.h"
#include "support/test_call_context.h"
#include "text/parse.h"

namespace tensorproto::test::fuzz::editing_target {
namespace {

using edit::Encoding;
using edit::Operation;

struct Request {
  const MessageType* type;
  std::string_view path;
  std::string_view value;
};

MessageRef parseContent(Context& context, const MessageType& type, Encoding encoding,
                        std::string_view content) {
  const std::string_view padded = copySourceText(context.arena, {content});
  if (encoding == Encoding::kBinary) return decode(context, type, Slice(padded));
  const auto parse = encoding == Encoding::kText ? parseText : parseJson;
  return parse(context, type, padded, {.mergesDuplicates = true});
}

std::string encodeMessage(Context& context, MessageRef message) {
  Writer writer(context.arena);
  check(encode(context, message, writer));
  TestCallContext output;
  writer.writeTo(output);
  return output.output();
}

std::optional<std::string> formatContent(Context& context, std::string_view text) {
  Source source(context, copySourceText(context.arena, {text}));
  Buffer out;
  if (edit::formatText(context, source, out)) return std::string(out.text());
  checkError(context.error);
  return std::nullopt;
}

std::optional<std::string> applyEdit(Context& context, const Request& request, Operation operation,
                                     Encoding encoding, std::string_view content) {
  const edit::Document document{.encoding = encoding,
                                .type = request.type,
                                .content = copySourceText(context.arena, {content})};
  Buffer out;
  if (const auto selection = edit::selectValue(context, document, request.path)) {
    if (selection->isPrintable()) edit::printSelection(context, *selection, false, out);
    out.truncate(0);
  }
  bool isChanged = false;
  const edit::Edit change{
      .operation = operation, .form = edit::ValueForm::kRaw, .value = request.value};
  if (edit::editDocument(context, document, request.path, change, out, isChanged)) {
    return std::string(isChanged ? out.text() : content);
  }
  checkError(context.error);
  return std::nullopt;
}

// An edit of text format or JSON must give the same message as that edit of its binary encoding.
void checkTypedEdits(Context& context, const Request& request, Encoding encoding,
                     std::string_view content) {
  const MessageRef message = parseContent(context, *request.type, encoding, content);
  if (!message) return;
  const std::string binary = encodeMessage(context, message);
  for (const Operation operation : {Operation::kSet, Operation::kAppend, Operation::kDelete}) {
    const auto edited = applyEdit(context, request, operation, encoding, content);
    const auto expected = applyEdit(context, request, operation, Encoding::kBinary, binary);
    if (!edited || !expected) continue;
    const MessageRef actual = parseContent(context, *request.type, encoding, *edited);
    check(static_cast<bool>(actual), {*edited});
    // JSON cannot keep the sign of a NaN, so only its validity is checked.
    if (encoding == Encoding::kText) check(encodeMessage(context, actual) == *expected, {*edited});
  }
}

void checkUntypedEdits(Context& context, Request request, std::string_view text) {
  request.type = nullptr;
  for (const Operation operation : {Operation::kSet, Operation::kAppend, Operation::kDelete}) {
    const auto edited = applyEdit(context, request, operation, Encoding::kText, text);
    if (!edited) continue;
    Source source(context, copySourceText(context.arena, {*edited}));
    check(checkTextSyntax(context, source), {*edited});
  }
}

void runEditingTarget(std::string_view input) {
  const MessageType* type = takeType(input);
  const std::string_view path = takeLine(input);
  const Request request{.type = type, .path = path, .value = takeLine(input)};
  if (type == nullptr) return;
  TestCallContext call(input);
  Context& context = call.context;
  Source source(context, call.padded());
  const std::string_view text = source.text();
  // A document has no byte order mark.
  if (text.size() != input.size()) return;
  checkTypedEdits(context, request, Encoding::kJson, text);
  if (!checkTextSyntax(context, source)) return;
  edit::readSyntaxTree(context, source);
  checkUntypedEdits(context, request, text);
  checkTypedEdits(context, request, Encoding::kText, text);

  const std::optional<std::string> formatted = formatContent(context, text);
  if (!formatted) return;
  check(formatContent(context, *formatted) == formatted, {*formatted});
  if (const MessageRef message = parseContent(context, *type, Encoding::kText, text)) {
    const MessageRef reparsed = parseContent(context, *type, Encoding::kText, *formatted);
    check(reparsed && haveEqualEncoding(context.arena, message, reparsed), {*formatted});
  }
}

const Target kEditing("editing", runEditingTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::editing_target
