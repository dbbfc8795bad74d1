#include "edit/text_editor.h"

#include <algorithm>

#include "edit/text_layout.h"
#include "text/escape.h"
#include "text/scalars.h"

namespace tensorproto::edit {
namespace {

// Returns `values` as members of the field of `match`.
std::vector<std::string> createMembers(const Match& match, std::span<const std::string> values) {
  const Step& step = match.step;
  const std::string_view name = step.field != nullptr ? step.field->textName : step.segment->name;
  std::vector<std::string> members;
  for (const std::string& value : values) members.push_back(concat({name, ": ", value}));
  return members;
}

class TextEditor {
 public:
  TextEditor(Context& context, Source& source, const FoldTable& folds, Splicer& splicer,
             const ValueSources& value)
      : context_(context),
        source_(source),
        folds_(folds),
        value_(value),
        layout_(context, source, splicer, value.isVerbatim) {}

  void remove(const Match& match) {
    if (match.step.selector != Selector::kAll) return layout_.removeElements(match.selected);
    // If the field is absent, its rivals hold the value of the oneof.
    if (match.members.empty()) return;
    removeMembers(match.members);
    removeMembers(match.rivals);
  }

  bool write(std::span<const Match> matches, Operation operation) {
    std::vector<std::string> values = value_.elements;
    if (!matches.back().blocks.empty()) {
      const Match& match = matches.back();
      const bool isNew = operation == Operation::kAppend || match.selected.empty();
      return isNew ? add(match, values) : replace(match, values);
    }
    // Each absent message is built around the value.
    for (; matches.back().blocks.empty(); matches = matches.first(matches.size() - 1)) {
      TRY(checkNewElement(matches.back()));
      const Match& parent = matches[matches.size() - 2];
      std::string block = "{";
      if (parent.isEntry) block += concat({" key: ", formatKey(*parent.step.segment)});
      for (const std::string& member : createMembers(matches.back(), values)) block += " " + member;
      values = {block + " }"};
    }
    return add(matches.back(), values);
  }

 private:
  bool checkNewElement(const Match& match) {
    const Step& step = match.step;
    const bool isMissing = step.selector == Selector::kIndex
                               ? step.index != match.elementCount
                               : step.selector == Selector::kName && !match.isEntry;
    return !isMissing || failMissingElement(context_, step, match.elementCount);
  }

  static std::string formatKey(const PathSegment& segment) {
    if (!segment.quotedSubscript) return concat({segment.subscript, "\n"});
    Buffer quoted;
    appendEscaped(quoted, asBytes(*segment.quotedSubscript));
    return std::string(quoted.text());
  }

  // Adds `values` after the last value of the field.
  bool add(const Match& match, std::span<const std::string> values) {
    TRY(checkNewElement(match));
    return append(match, values);
  }

  bool append(const Match& match, std::span<const std::string> values) {
    if (values.empty()) return true;
    if (match.members.empty() && !match.rivals.empty()) {
      layout_.replaceMember(match.rivals.back(), createMembers(match, values)[0]);
      removeMembers(std::span(match.rivals).first(match.rivals.size() - 1));
      return true;
    }
    if (!match.members.empty() && isList(match.members.back().value)) {
      layout_.appendToList(match.members.back(), values);
      return true;
    }
    const Block& block = match.members.empty() ? *match.blocks.back() : *match.members.back().block;
    const Member* anchor = !match.members.empty()  ? match.members.back().member
                           : block.members.empty() ? nullptr
                                                   : &block.members.back();
    if (anchor != nullptr) TRY(folds_.requireNeighbors(*anchor));
    layout_.insertMembers(block, anchor, createMembers(match, values));
    return true;
  }

  bool replace(const Match& match, std::span<const std::string> values) {
    const Step& step = match.step;
    const std::span selected = match.selected;
    if (step.isCollection() || (step.field == nullptr && value_.isList)) {
      // Replacing the elements one by one keeps the comments between them.
      const size_t commonCount = std::min(selected.size(), values.size());
      for (size_t i = 0; i < commonCount; ++i) replaceValue(step, selected[i], values[i]);
      layout_.removeElements(selected.subspan(commonCount));
      return append(match, values.subspan(commonCount));
    }
    if (step.field == nullptr && selected.size() > 1) {
      return failAtStep(context_, step, kWrongType,
                        {"expected one value to replace, but ", step.segment->name, " has ",
                         selected.size(), "; add an index: ", step.segment->name, "[0]"});
    }
    replaceValue(step, selected.back(), values[0]);
    // Earlier blocks would merge into the new message. Earlier scalars have no effect.
    if (isBlock(values[0])) layout_.removeElements(selected.first(selected.size() - 1));
    return true;
  }

  void replaceValue(const Step& step, const Element& element, const std::string& value) {
    if (value_.isVerbatim || !isSameScalar(step.field, element.value, value)) {
      layout_.replaceValue(element, value);
    }
  }

  // A value that does not change keeps its spelling, such as 1.0 or 0x10.
  bool isSameScalar(const Field* field, std::string_view old, std::string_view value) {
    if (field == nullptr || field->message != nullptr) return false;
    Source newSource(context_, copySourceText(context_.arena, {value}));
    const auto parse = [&](Source& source, const char* start, Value& parsed) {
      Lexer lexer(source, start);
      std::string_view unknownEnum;
      return parseScalar(context_, source, lexer, *field, parsed, unknownEnum) &&
             unknownEnum.empty();
    };
    Value oldValue{};
    Value newValue{};
    return parse(source_, old.data(), oldValue) && parse(newSource, newSource.begin(), newValue) &&
           isEqualScalar(*field, oldValue, newValue);
  }

  void removeMembers(std::span<const Element> members) {
    for (const Element& element : members) layout_.removeMember(*element.member);
  }

  Context& context_;
  Source& source_;
  const FoldTable& folds_;
  const ValueSources& value_;
  TextLayout layout_;
};

}  // namespace

const Match& getTargetMatch(std::span<const Match> matches) {
  const bool endsWithKey = matches.size() > 1 && matches[matches.size() - 2].isEntry;
  return matches[matches.size() - (endsWithKey ? 2 : 1)];
}

bool editText(Context& context, Source& source, const FoldTable& folds,
              std::span<const Match> matches, const Edit& edit, Splicer& splicer) {
  ValueSources value;
  if (edit.operation == Operation::kDelete) {
    TextEditor(context, source, folds, splicer, value).remove(getTargetMatch(matches));
    return true;
  }
  const Match& last = matches.back();
  const std::span neighbors = last.selected.empty() ? last.elements : last.selected;
  TRY(convertToSources(context, edit, getTargetMatch(matches).step,
                       neighbors.empty() ? "" : neighbors.back().value, value));
  return TextEditor(context, source, folds, splicer, value).write(matches, edit.operation);
}

}  // namespace tensorproto::edit
