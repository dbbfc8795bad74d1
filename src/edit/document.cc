#include "edit/document.h"

#include <algorithm>

#include "base/utf8.h"
#include "edit/format.h"
#include "edit/json_editor.h"
#include "edit/message_editor.h"
#include "edit/text_editor.h"
#include "json/parse.h"
#include "message/decode.h"
#include "message/encode.h"
#include "message/maps.h"
#include "message/required.h"
#include "text/parse.h"
#include "text/print.h"
#include "text/scalars.h"

namespace tensorproto::edit {
namespace {

class BufferOutput final : public Output {
 public:
  explicit BufferOutput(Buffer& buffer) : buffer_(buffer) {}

  void begin(uint64_t size) override { buffer_.reserve(size); }
  void write(Bytes bytes) override { buffer_.append(asText(bytes)); }
  // A resident message refers to no input.
  void copyInput(Range /*range*/) override {}

 private:
  Buffer& buffer_;
};

// The document was checked when it was opened, so its parsers accept whatever it has.
MessageRef parseLeniently(Context& context, const MessageType& type, std::string_view text,
                          Encoding encoding, bool allowsPartial) {
  if (encoding == Encoding::kBinary) return decode(context, type, Slice(text));
  std::vector<Ignored> ignored;
  const auto parse = encoding == Encoding::kText ? parseText : parseJson;
  return parse(context, type, text,
               {.ignored = &ignored, .mergesDuplicates = true, .allowsPartial = allowsPartial});
}

// One operation on one path.
class PathCall {
 public:
  PathCall(Context& context, const Document& document)
      : context_(context),
        document_(document),
        source_(context, document.encoding == Encoding::kBinary ? "" : document.content),
        folds_(context, source_.begin(), document.folds) {}

  bool follow(std::string_view path, Operation operation) {
    std::vector<PathSegment> parsed;
    TRY(parsePath(context_, path, parsed));
    // Steps refer to their segments until the call ends.
    const std::span segments = context_.arena.makeArray<PathSegment>(parsed.size());
    std::ranges::copy(parsed, segments.begin());
    if (isText()) {
      matches_.reserve(segments.size());
      return TextCursor(context_, source_, folds_, document_.type)
          .follow(segments, operation, matches_);
    }
    const MessageRef root = document_.content.empty()
                                ? MessageRef::create(context_.arena, *document_.type)
                                : parseLeniently(context_, *document_.type, document_.content,
                                                 document_.encoding, false);
    return root && followPath(context_, root, segments, operation, visits_);
  }

  [[nodiscard]] const Step& getLastStep() const {
    return isText() ? getTargetMatch(matches_).step : visits_.back().step;
  }

  bool select(Selection& selection) {
    selection.step = getLastStep();
    if (isText()) return selectInText(selection);
    selection.isPresent = isPresent(visits_);
    selection.lacksElement = std::ranges::any_of(visits_, [](const Visit& visit) {
      return visit.step.selector != Selector::kAll && !visit.value;
    });
    selection.hasOwner = visits_.size() == 1 || visits_[visits_.size() - 2].value;
    selection.holder = createHolder(context_, visits_.back());
    return true;
  }

  std::optional<std::array<SourceSpan, 2>> locate() {
    const Match& match =
        matches_.back().selected.empty() ? getTargetMatch(matches_) : matches_.back();
    if (match.selected.empty()) return std::nullopt;
    const Element& element = match.step.isCollection() ? match.selected[0] : match.selected.back();
    return std::array{createSpan(source_, element.member->nameSource),
                      createSpan(source_, element.value)};
  }

  bool apply(const Edit& edit, Buffer& out, bool& isChanged) {
    Splicer splicer(source_.text());
    if (isText()) {
      TRY(editText(context_, source_, folds_, matches_, edit, splicer));
    } else if (edit.operation != Operation::kDelete || visits_.back().value || isPresent(visits_)) {
      TRY(editMessage(context_, visits_, edit) && checkRequired(context_, visits_[0].owner));
      if (document_.encoding == Encoding::kBinary) return encodeRoot(out);
      TRY(editJson(context_, source_, visits_, edit.operation, splicer));
    }
    const std::vector<Splice>& splices = splicer.finish();
    isChanged = !splices.empty();
    if (!isChanged) return true;
    const bool checksRequired =
        isText() && document_.type != nullptr && document_.type->reachesRequired;
    if (checksRequired) TRY(FoldTable::requireAll(document_.folds));
    TRY(folds_.applySplices(splices));
    splicer.writeText(out);
    return !checksRequired || checkRequiredInText(out);
  }

 private:
  [[nodiscard]] bool isText() const { return document_.encoding == Encoding::kText; }

  bool selectInText(Selection& selection) {
    const Match& match = getTargetMatch(matches_);
    const Step& step = match.step;
    selection.isPresent = !match.selected.empty();
    selection.hasOwner = !match.blocks.empty();
    selection.lacksElement = std::ranges::any_of(matches_, [](const Match& other) {
      return other.step.selector != Selector::kAll && other.selected.empty();
    });
    const Match& valueMatch = step.field != nullptr ? match : matches_.back();
    std::span selected = valueMatch.selected;
    if (valueMatch.isEntry && !selected.empty()) selected = selected.last(1);
    // Without a schema, list syntax shows that a field is repeated.
    const bool keepsLists = step.field == nullptr && valueMatch.step.selector == Selector::kAll;
    if (keepsLists) selected = valueMatch.members;
    std::string text;
    const auto addText = [&](std::string_view prefix, std::string_view value) {
      ((text += prefix) += value) += '\n';
      return FoldTable::requireAll(folds_.find(value.data(), getEnd(value) - 1));
    };
    bool areLoaded = true;
    if (step.field != nullptr && step.owner->isAny) {
      // The URL and the bytes of an expanded Any are the result of parsing it.
      for (const Block* block : match.blocks) areLoaded &= addText({}, block->body);
    } else {
      const std::string prefix = concat({valueMatch.step.segment->name, ": "});
      for (const Element& element : selected) areLoaded &= addText(prefix, element.value);
    }
    TRY(areLoaded);
    selection.source = copySourceText(context_.arena, {text});
    if (step.field == nullptr) {
      selection.isPresent = !text.empty();
      return true;
    }
    selection.holder =
        parseLeniently(context_, *step.owner, selection.source, Encoding::kText, true);
    TRY(selection.holder);
    selection.isPresent = selection.holder.has(*step.field);
    return true;
  }

  bool checkRequiredInText(Buffer& text) {
    std::memset(text.reserve(0), 0, kPadding);
    if (parseLeniently(context_, *document_.type, text.text(), Encoding::kText, false)) return true;
    context_.error.location = {};
    context_.error.excerpt.clear();
    return false;
  }

  bool encodeRoot(Buffer& out) {
    Writer writer(context_.arena);
    TRY(encode(context_, visits_[0].owner, writer));
    BufferOutput output(out);
    writer.writeTo(output);
    return true;
  }

  Context& context_;
  const Document& document_;
  Source source_;
  FoldTable folds_;
  std::vector<Match> matches_;
  std::vector<Visit> visits_;
};

bool addErrorPath(Context& context, std::string_view path) {
  constexpr size_t kMaxPathLength = 400;
  if (context.error.path.empty()) context.error.path = sanitizeText(path, kMaxPathLength);
  return false;
}

void printUntypedValues(Context& context, std::string_view text, Buffer& out) {
  Source source(context, text);
  MemberReader reader(context.arena, source, text);
  for (Member member; reader.read(member);) {
    for (const std::string_view value : listValues(source, member.value)) {
      if (isString(value)) out.append(decodeString(source, value));
      if (!isString(value)) formatValue(context, value, {}, out);
      out.append('\n');
    }
  }
}

bool printTypedValue(Context& context, const Field& field, Value value, bool isElement,
                     Buffer& out) {
  constexpr TextOptions kOptions{.usesShortestFloats = true};
  if (field.message != nullptr && !isElement) {
    return printText(context, {*field.message, value.slots}, out, kOptions);
  }
  const bool isText =
      field.message == nullptr && !field.isScalar() && getUtf16Length(value.slice.text());
  if (!isText) return printTextValue(context, field, value, out, kOptions);
  out.append(value.slice.text());
  out.append('\n');
  return true;
}

bool setDefaultValue(Context& context, MessageRef holder, const Field& field) {
  Value value{};
  if (!field.declaredDefault.empty()) {
    TRY(parseDeclaredDefault(context, field, value));
  } else if (field.enumeration != nullptr) {
    value.bits = field.enumeration->values[0].number;
  } else if (!field.isScalar()) {
    value.slice = Slice(context.arena.copy(""));
  }
  holder.set(field, value);
  return true;
}

}  // namespace

std::optional<Step> describePath(Context& context, const Document& document, std::string_view path,
                                 Operation operation) {
  // Only the content of an Any and unknown fields depend on the document.
  const Document empty{.encoding = Encoding::kBinary, .type = document.type};
  for (const Document* candidate : {&empty, &document}) {
    PathCall call(context, *candidate);
    if (call.follow(path, operation)) return call.getLastStep();
  }
  addErrorPath(context, path);
  return std::nullopt;
}

std::optional<Selection> selectValue(Context& context, const Document& document,
                                     std::string_view path) {
  PathCall call(context, document);
  Selection selection;
  if (call.follow(path, Operation::kRead) && call.select(selection)) return selection;
  addErrorPath(context, path);
  return std::nullopt;
}

bool printSelection(Context& context, const Selection& selection, bool isJson, Buffer& out) {
  const Step& step = selection.step;
  if (step.field == nullptr) {
    printUntypedValues(context, selection.source, out);
    return true;
  }
  const Field& field = *step.field;
  const MessageRef holder = selection.holder;
  if (!field.isRepeated && !holder.has(field)) TRY(setDefaultValue(context, holder, field));
  if (isJson) {
    std::string json;
    TRY(printJsonValue(context, step, holder, 2, false, json));
    out.append(json + "\n");
    return true;
  }
  if (!field.isRepeated) return printTypedValue(context, field, holder.get(field), false, out);
  const List list = field.isMap ? getSortedEntries(holder, field) : holder.list(field);
  for (uint32_t i = 0; i < list.size(); ++i) {
    const Value value = step.selector == Selector::kKey
                            ? MessageRef(*field.message, list[i].slots).get(step.getValueField())
                            : list[i];
    TRY(printTypedValue(context, step.getValueField(), value, step.isCollection(), out));
  }
  return true;
}

bool locateValue(Context& context, const Document& document, std::string_view path,
                 std::optional<std::array<SourceSpan, 2>>& spans) {
  PathCall call(context, document);
  TRY(call.follow(path, Operation::kRead) || addErrorPath(context, path));
  spans = call.locate();
  return true;
}

bool editDocument(Context& context, const Document& document, std::string_view path,
                  const Edit& edit, Buffer& out, bool& isChanged) {
  isChanged = true;
  PathCall call(context, document);
  return (call.follow(path, edit.operation) && call.apply(edit, out, isChanged)) ||
         addErrorPath(context, path);
}

bool hasMostlyKnownFields(Context& context, Source& source, const MessageType& type) {
  int64_t balance = 0;
  MemberReader reader(context.arena, source, source.text());
  for (Member member; reader.read(member);)
    balance += type.byName.get(member.name) != nullptr ? 1 : -1;
  return balance >= 0;
}

}  // namespace tensorproto::edit
