#include <emscripten/bind.h>

#include <algorithm>
#include <array>

#include "bindings/columns.h"
#include "bindings/session.h"
#include "edit/document.h"
#include "edit/format.h"
#include "json/parse.h"
#include "text/parse.h"

namespace tensorproto::bindings {
namespace {

using edit::Document;

// Returns the address of 32-bit words. js/src/edit/calls.ts names them.
Address createWordsResult(std::initializer_list<uintptr_t> words) {
  const std::span result = session.context.arena.makeArray<uint32_t>(words.size());
  std::ranges::copy(words, result.begin());
  return toAddress(result.data());
}

// Validates text format or JSON, and returns it as UTF-8 without a byte order mark. `type` may be 0
// for text format.
Address checkDocumentText(bool isJson, Address type, Address text, uint32_t size,
                          bool ignoresUnknown, int32_t mergesDuplicates) {
  Context& context = session.context;
  const ParseOptions options = createParseOptions(ignoresUnknown, mergesDuplicates);
  const std::string_view input = viewText(text, size);
  Source source(context, input);
  const auto parse = isJson ? parseJson : parseText;
  const bool isValid =
      type == 0 ? checkTextSyntax(context, source)
                : static_cast<bool>(parse(context, at<const MessageType>(type), input, options));
  if (!isValid) return 0;
  const bool isTranscoded = source.end() != edit::getEnd(input);
  return createTextResult(isTranscoded ? context.arena.copy(source.text()) : source.text());
}

// For invalid syntax it returns true, since the parser has better errors with a type.
bool mayHaveType(Address type, Address text, uint32_t size) {
  Source source(session.context, viewText(text, size));
  return !checkTextSyntax(session.context, source) ||
         edit::hasMostlyKnownFields(session.context, source, at<const MessageType>(type));
}

Address formatText(Address text, uint32_t size) {
  Source source(session.context, viewText(text, size));
  Buffer& out = createTextBuffer();
  return edit::formatText(session.context, source, out) ? createTextResult(out.text()) : 0;
}

Address createDocument(uint32_t encoding, Address type, Address content, uint32_t size,
                       Address folds, uint32_t foldCount) {
  auto& document = session.context.arena.make<Document>();
  document = {.encoding = static_cast<edit::Encoding>(encoding),
              .type = reinterpret_cast<const MessageType*>(type),
              .content = viewText(content, size),
              .folds = {reinterpret_cast<edit::Fold*>(folds), foldCount}};
  return toAddress(&document);
}

// The owner's name is 0 where the schema is unknown.
Address createStepResult(const edit::Step& step, std::initializer_list<uintptr_t> details) {
  const bool hasField = step.field != nullptr;
  return createWordsResult({hasField ? createTextResult(step.owner->fullName) : 0,
                            hasField ? step.field->index : 0, step.depth,
                            step.selector != edit::Selector::kAll, createWordsResult(details)});
}

Address describePath(Address document, Address path, uint32_t size, uint32_t operation) {
  const auto step =
      edit::describePath(session.context, at<const Document>(document), viewText(path, size),
                         static_cast<edit::Operation>(operation));
  return step ? createStepResult(*step, {}) : 0;
}

Address selectValue(Address document, Address path, uint32_t size) {
  const auto selection =
      edit::selectValue(session.context, at<const Document>(document), viewText(path, size));
  if (!selection) return 0;
  return createStepResult(
      selection->step,
      {selection->isPresent, selection->hasOwner, selection->isPrintable(),
       toAddress(selection->holder), toAddress(selection->source.data()), selection->source.size(),
       toAddress(&(session.context.arena.make<edit::Selection>() = *selection))});
}

Address printSelection(Address selection, bool isJson) {
  Buffer& out = createTextBuffer();
  const bool isPrinted =
      edit::printSelection(session.context, at<const edit::Selection>(selection), isJson, out);
  return isPrinted ? createTextResult(out.text()) : 0;
}

// The column has the spans of the name and the value, or is empty.
Address locateValue(Address document, Address path, uint32_t size) {
  std::optional<std::array<edit::SourceSpan, 2>> spans;
  if (!edit::locateValue(session.context, at<const Document>(document), viewText(path, size),
                         spans))
    return 0;
  return createColumnsResult(spans ? std::span<edit::SourceSpan>(*spans)
                                   : std::span<edit::SourceSpan>());
}

// The words are whether the content changed, and its address and size.
Address editDocument(Address document, Address path, uint32_t pathSize, uint32_t operation,
                     uint32_t form, Address value, uint32_t valueSize) {
  const edit::Edit change{.operation = static_cast<edit::Operation>(operation),
                          .form = static_cast<edit::ValueForm>(form),
                          .value = viewText(value, valueSize)};
  Buffer& out = createByteBuffer();
  bool isChanged = false;
  if (!edit::editDocument(session.context, at<const Document>(document), viewText(path, pathSize),
                          change, out, isChanged)) {
    return 0;
  }
  return createWordsResult({isChanged, toAddress(out.text().data()), out.size()});
}

Address planFolds(Address address) {
  const auto& document = at<const Document>(address);
  Source source(session.context, document.content);
  const edit::FoldTable existing(session.context, source.begin(), document.folds);
  const edit::FoldPlan plan = edit::planFolds(session.context, source, existing);
  return createColumnsResult(plan.ranges, plan.keyHashes);
}

Address readSyntaxTree(Address text, uint32_t size) {
  Source source(session.context, viewText(text, size));
  const edit::SyntaxTree tree = edit::readSyntaxTree(session.context, source);
  return createColumnsResult(tree.nodes, tree.strings);
}

}  // namespace

EMSCRIPTEN_BINDINGS(edit) {
  emscripten::function("checkDocumentText", checkDocumentText);
  emscripten::function("mayHaveType", mayHaveType);
  emscripten::function("formatText", formatText);
  emscripten::function("createDocument", createDocument);
  emscripten::function("describePath", describePath);
  emscripten::function("selectValue", selectValue);
  emscripten::function("printSelection", printSelection);
  emscripten::function("locateValue", locateValue);
  emscripten::function("editDocument", editDocument);
  emscripten::function("planFolds", planFolds);
  emscripten::function("readSyntaxTree", readSyntaxTree);
}

}  // namespace tensorproto::bindings
