#include "edit/edit_value.h"

#include <algorithm>

#include "base/utf8.h"
#include "edit/members.h"
#include "text/escape.h"
#include "text/parse.h"
#include "text/print.h"

namespace tensorproto::edit {
namespace {

std::string quoteText(Context& context, std::string_view text) {
  Buffer quoted;
  appendEscaped(quoted, asBytes(context.arena.copy(text)));
  return std::string(quoted.text());
}

bool isIdentifier(std::string_view text) {
  return isWord(text) &&
         std::ranges::all_of(text, [](char c) { return isLetter(c) || isDigit(c); });
}

bool isBool(std::string_view text) { return text == "true" || text == "false"; }

// A location inside the value would be taken for one in the document.
bool convertToValueError(Context& context) {
  context.error.location = {};
  context.error.excerpt.clear();
  context.error.path.clear();
  if (context.error.code == kInvalidText) context.error.code = kInvalidValue;
  return false;
}

uint32_t measureNesting(Source& source) {
  uint32_t depth = 0;
  uint32_t maxDepth = 0;
  for (Lexer lexer(source); !lexer.atEnd();) {
    const std::string_view token = lexer.readRawToken();
    if (isBlock(token)) maxDepth = std::max(maxDepth, ++depth);
    if (token == "}" || token == ">") --depth;
  }
  return maxDepth;
}

// A value in text format, as the only member of a message.
class ValueText {
 public:
  ValueText(Context& context, const Step& step, std::string_view value)
      : context_(context),
        step_(step),
        source_(context,
                copySourceText(context.arena,
                               {step.field != nullptr ? step.getValueField().textName : "value",
                                ": ", value})) {}

  // Fails unless the text is exactly one valid value, so that it cannot add other fields.
  bool parse() {
    if (step_.field != nullptr) {
      holder_ = parseText(context_, step_.getValueOwner(), source_.text(),
                          {.mergesDuplicates = false, .allowsPartial = true});
    }
    TRY((step_.field != nullptr ? static_cast<bool>(holder_)
                                : checkTextSyntax(context_, source_)) ||
        convertToValueError(context_));
    MemberReader(context_.arena, source_, source_.text()).read(member_);
    const std::string_view rest(getEnd(member_.value), source_.end());
    if (rest.find_first_not_of(" \t\r\n") != std::string_view::npos) {
      return context_.fail(kInvalidValue, {"expected one value, but it is followed by \"",
                                           sanitizeText(rest), "\""});
    }
    return step_.getChildDepth() - 1 + measureNesting(source_) <= context_.limits.maxDepth ||
           context_.failTooDeep();
  }

  [[nodiscard]] std::string_view getValue() const { return member_.value; }
  [[nodiscard]] std::vector<std::string_view> listElements() {
    return listValues(source_, member_.value);
  }
  // Returns a message in which only the step's value field is present.
  [[nodiscard]] MessageRef getHolder() const { return holder_; }

 private:
  Context& context_;
  const Step& step_;
  Source source_;
  Member member_;
  MessageRef holder_;
};

// Returns the text format of a value that is not kFlat, and whether that is the user's own.
std::string resolveSource(Context& context, const Edit& edit, const Step& step,
                          std::string_view neighbor, bool& isVerbatim) {
  const std::string_view text = edit.value;
  const bool isEnum = isWord(neighbor) && !isBool(neighbor);
  isVerbatim = edit.form != ValueForm::kGenerated;
  if (edit.form == ValueForm::kGenerated) {
    const bool isEnumValue = isEnum && isString(text) && isIdentifier(getBody(text));
    return std::string(isEnumValue ? getBody(text) : text);
  }
  const bool isMessage =
      step.field != nullptr ? step.getValueField().message != nullptr : isBlock(neighbor);
  if (isMessage) {
    const std::string_view start =
        text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    return isBlock(start) || isList(start) ? std::string(text) : concat({"{ ", text, "\n}"});
  }
  if (edit.form == ValueForm::kRaw) return std::string(text);
  if (step.field != nullptr) {
    isVerbatim = step.getValueField().isScalar();
  } else if (isIdentifier(text)) {
    isVerbatim = isWord(neighbor) || (isBool(text) && !isString(neighbor));
  } else {
    isVerbatim = !isString(neighbor) && !isString(text) && ValueText(context, step, text).parse();
  }
  return isVerbatim ? std::string(text) : quoteText(context, text);
}

bool checkElementCount(Context& context, const Edit& edit, const Step& step, bool isListValue) {
  const bool takesList = edit.operation == Operation::kSet && step.selector == Selector::kAll;
  return takesList || !isListValue ||
         context.fail(kInvalidValue, {"expected a single value, but got a list"});
}

}  // namespace

bool convertToSources(Context& context, const Edit& edit, const Step& step,
                      std::string_view neighbor, ValueSources& sources) {
  if (edit.form != ValueForm::kFlat) {
    ValueText text(context, step, resolveSource(context, edit, step, neighbor, sources.isVerbatim));
    TRY(text.parse());
    sources.isList = isList(text.getValue());
    for (const std::string_view element : text.listElements())
      sources.elements.emplace_back(element);
    return checkElementCount(context, edit, step, sources.isList);
  }
  const Field& field = step.getValueField();
  const List list(field, asBytes(edit.value));
  for (uint32_t i = 0; i < list.size(); ++i) {
    Buffer printed;
    TRY(printTextValue(context, field, list[i], printed, {.usesShortestFloats = true}));
    sources.elements.emplace_back(printed.text().substr(0, printed.size() - 1));
    // Unknown fields are printed by number, which no parser reads.
    if (field.message != nullptr) TRY(ValueText(context, step, sources.elements.back()).parse());
  }
  return true;
}

bool convertToValues(Context& context, const Edit& edit, const Step& step,
                     std::vector<Value>& values) {
  const Field& field = step.getValueField();
  List list(field, asBytes(edit.value));
  if (edit.form != ValueForm::kFlat) {
    bool isVerbatim = false;
    ValueText text(context, step, resolveSource(context, edit, step, {}, isVerbatim));
    TRY(text.parse() && checkElementCount(context, edit, step, isList(text.getValue())));
    if (!field.isRepeated) {
      values.push_back(text.getHolder().get(field));
      return true;
    }
    list = text.getHolder().list(field);
  }
  for (uint32_t i = 0; i < list.size(); ++i) values.push_back(list[i]);
  return true;
}

}  // namespace tensorproto::edit
