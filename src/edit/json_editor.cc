#include "edit/json_editor.h"

#include <algorithm>

#include "edit/members.h"
#include "json/lexer.h"
#include "json/print.h"
#include "json/quote.h"

namespace tensorproto::edit {
namespace {

// A member of an object, or an element of an array.
struct JsonItem {
  std::string key;
  const char* begin = nullptr;
  std::string_view value;
};

const char* skipSpaceBackward(const char* position) {
  while (static_cast<uint8_t>(position[-1]) <= ' ') --position;
  return position;
}

// `container` starts with the bracket of a valid object or array.
std::vector<JsonItem> listJsonItems(Source& source, std::string_view container) {
  std::vector<JsonItem> items;
  JsonLexer lexer(source);
  lexer.moveTo(container.data() + 1);
  std::string_view text;
  for (; lexer.peek() != '}' && lexer.peek() != ']'; lexer.accept(',')) {
    JsonItem& item = items.emplace_back();
    item.begin = lexer.position();
    if (container[0] == '{') {
      lexer.readString(text);
      item.key = text;
      lexer.accept(':');
    }
    const char* const start = lexer.position();
    for (uint32_t depth = 0; depth > 0 || !std::string_view(",]}").contains(lexer.peek());) {
      const char c = lexer.peek();
      if (c == '{' || c == '[') ++depth;
      if (c == '}' || c == ']') --depth;
      if (c == '"') lexer.readString(text);
      if (c != '"') lexer.accept(c);
    }
    item.value = {start, skipSpaceBackward(lexer.position())};
  }
  return items;
}

std::string formatJsonKey(const Step& step) {
  const Field& key = step.field->message->key();
  if (!key.isScalar()) return std::string(step.key.slice.text());
  if (key.kind == Kind::kBool) return step.key.bits != 0 ? "true" : "false";
  return key.isSignedInteger ? concat({static_cast<int64_t>(step.key.bits)})
                             : concat({step.key.bits});
}

class JsonEditor {
 public:
  JsonEditor(Context& context, Source& source, Splicer& splicer)
      : context_(context), source_(source), splicer_(splicer) {}

  bool edit(std::span<const Visit> visits, Operation operation) {
    const char* const start = JsonLexer(source_).position();
    std::string_view object(start, skipSpaceBackward(source_.end()));
    isMultiline_ = object.contains('\n');
    if (visits[0].owner.type().wellKnown != WellKnown::kNone) {
      Buffer out;
      TRY(printJson(context_, visits[0].owner, out, {.indent = isMultiline_ ? 2U : 0U}));
      splicer_.replace(object, std::string(out.text()));
      return true;
    }
    for (;; visits = visits.subspan(1)) {
      Visit visit = visits[0];
      const bool isLast = visits.size() == 1;
      const bool isDeleted = isLast && operation == Operation::kDelete;
      Container parent = readContainer(object);
      const JsonItem* item = findField(parent, visit.step);
      if (item == nullptr || item->value == "null") return addField(parent, item, visit);
      if (visit.step.selector != Selector::kAll || (isLast && operation == Operation::kAppend)) {
        parent = readContainer(item->value);
        if (visit.step.selector == Selector::kAll) {
          visit.step.selector = Selector::kIndex;
          visit.value = visit.owner.list(*visit.step.field)[visit.index];
          return addItem(parent, visit, {});
        }
        if (visit.step.field->isMap) {
          const std::string key = formatJsonKey(visit.step);
          const auto found = std::ranges::find(parent.items, key, &JsonItem::key);
          if (found == parent.items.end()) return addItem(parent, visit, key);
          item = &*found;
        } else {
          TRY(checkElementCount(parent, visit));
          if (visit.index == parent.items.size()) return addItem(parent, visit, {});
          item = &parent.items[visit.index];
        }
      }
      if (isDeleted) return removeItem(parent, *item);
      // The JSON of a well-known type does not consist of its fields.
      if (isLast || visit.step.getChildType()->wellKnown != WellKnown::kNone) {
        std::string json;
        TRY(printValue(visit, item->begin, item->value.contains('\n'), json));
        splicer_.replace(item->value, json);
        return true;
      }
      object = item->value;
    }
  }

 private:
  struct Container {
    std::string_view text;
    std::vector<JsonItem> items;
  };

  Container readContainer(std::string_view text) {
    return {.text = text, .items = listJsonItems(source_, text)};
  }

  // Also notes which spelling of field names the object has.
  const JsonItem* findField(const Container& object, const Step& step) {
    const JsonItem* found = nullptr;
    for (const JsonItem& item : object.items) {
      const Field* field = step.owner->byJsonName.get(item.key);
      if (field != nullptr && field->name != field->jsonName)
        usesProtoNames_ = item.key == field->name;
      if (field == step.field && (found == nullptr || item.value != "null")) found = &item;
    }
    return found;
  }

  // The parser omits unknown enum values, after which indexes differ from those in the JSON.
  bool checkElementCount(const Container& array, const Visit& visit) {
    const EnumType* type = visit.step.field->enumeration;
    const auto isKnown = [type](const JsonItem& item) {
      return !isString(item.value) || type->byName.get(getBody(item.value)) != nullptr;
    };
    return type == nullptr || std::ranges::all_of(array.items, isKnown) ||
           failAtStep(context_, visit.step, kUnknownField,
                      {"cannot select an element of ", visit.step.field->name,
                       ", which has a value that ", type->fullName, " lacks"});
  }

  // `item` is the field's null, if the object has that.
  bool addField(const Container& object, const JsonItem* item, Visit visit) {
    const Field& field = *visit.step.field;
    visit.step.selector = Selector::kAll;
    const auto rival = std::ranges::find_if(object.items, [&](const JsonItem& other) {
      const Field* otherField = visit.step.owner->byJsonName.get(other.key);
      return field.oneof != nullptr && otherField != nullptr && otherField->oneof == field.oneof &&
             other.value != "null";
    });
    if (rival != object.items.end()) item = &*rival;
    const std::string_view key = usesProtoNames_ ? field.name : field.jsonName;
    if (item == nullptr) return addItem(object, visit, key);
    std::string json;
    TRY(printItem(visit, item->begin, splicer_.startsLine(item->begin), key, json));
    splicer_.replace({item->begin, getEnd(item->value)}, json);
    return true;
  }

  bool addItem(const Container& container, const Visit& visit,
               std::optional<std::string_view> key) {
    const std::string_view lineEnding = splicer_.getLineEnding(container.text.data());
    std::string json;
    if (!container.items.empty()) {
      const JsonItem& last = container.items.back();
      const bool startsLine = splicer_.startsLine(last.begin);
      TRY(printItem(visit, last.begin, startsLine, key, json));
      const std::string space = startsLine
                                    ? concat({lineEnding, splicer_.getIndentation(last.begin)})
                                    : std::string(getSpace());
      splicer_.insert(getEnd(last.value), concat({",", space, json}));
      return true;
    }
    TRY(printItem(visit, container.text.data(), isMultiline_, key, json));
    if (isMultiline_) {
      const std::string_view unit = splicer_.findIndentationUnit();
      const std::string lineBreak =
          concat({lineEnding, splicer_.getIndentation(container.text.data())});
      std::string indented = concat({lineBreak, unit});
      for (const char c : json)
        indented += concat({std::string_view(&c, 1), c == '\n' ? unit : ""});
      json = indented + lineBreak;
    }
    splicer_.replace(getBody(container.text), json);
    return true;
  }

  bool removeItem(const Container& container, const JsonItem& item) {
    if (container.items.size() == 1) {
      splicer_.replace(getBody(container.text), {});
    } else if (&item == &container.items.back()) {
      splicer_.replace({getEnd((&item - 1)->value), getEnd(item.value)}, {});
    } else {
      splicer_.replace({item.begin, (&item + 1)->begin}, {});
    }
    return true;
  }

  // Returns the white space after a colon or a comma.
  [[nodiscard]] std::string_view getSpace() const {
    return isMultiline_ || source_.text().contains("\": ") ? " " : "";
  }

  bool printItem(const Visit& visit, const char* position, bool isMultiline,
                 std::optional<std::string_view> key, std::string& json) {
    TRY(printValue(visit, position, isMultiline, json));
    if (!key) return true;
    Buffer quoted;
    appendJsonString(quoted, context_.arena.copy(*key));
    json = concat({quoted.text(), ":", getSpace(), json});
    return true;
  }

  // Indents the value to start on the line that has `position`.
  bool printValue(const Visit& visit, const char* position, bool isMultiline, std::string& json) {
    std::string printed;
    TRY(printJsonValue(context_, visit.step, createHolder(context_, visit), isMultiline ? 1 : 0,
                       usesProtoNames_, printed));
    const std::string lineBreak =
        concat({splicer_.getLineEnding(position), splicer_.getIndentation(position)});
    const std::string_view unit = splicer_.findIndentationUnit();
    bool isIndentation = false;
    for (const char c : printed) {
      isIndentation = c == '\n' || (isIndentation && c == ' ');
      json += !isIndentation ? std::string_view(&c, 1) : c == '\n' ? lineBreak : unit;
    }
    return true;
  }

  Context& context_;
  Source& source_;
  Splicer& splicer_;
  bool isMultiline_ = false;
  bool usesProtoNames_ = false;
};

}  // namespace

bool editJson(Context& context, Source& source, std::span<const Visit> visits, Operation operation,
              Splicer& splicer) {
  return JsonEditor(context, source, splicer).edit(visits, operation);
}

bool printJsonValue(Context& context, const Step& step, MessageRef holder, uint32_t indent,
                    bool usesProtoNames, std::string& json) {
  const Field& field = *step.field;
  // Without the special form of a well-known type, the holder is an object of its one field.
  MessageType plainType = holder.type();
  plainType.wellKnown = WellKnown::kNone;
  const JsonOptions options{
      .indent = indent, .usesProtoNames = usesProtoNames, .emitsDefaults = !holder.isSet(field)};
  Buffer out;
  TRY(printJson(context, {plainType, holder.asValue().slots}, out, options));
  Source source(context, copySourceText(context.arena, {out.text()}));
  const std::vector<JsonItem> members = listJsonItems(source, source.text());
  const auto member =
      std::ranges::find(members, usesProtoNames ? field.name : field.jsonName, &JsonItem::key);
  std::string_view value = member == members.end() ? "null" : member->value;
  size_t depth = 1;
  if (step.selector != Selector::kAll) {
    value = listJsonItems(source, value)[0].value;
    ++depth;
  }
  json.clear();
  for (size_t i = 0; i < value.size(); ++i) {
    json += value[i];
    if (value[i] == '\n') i += depth * indent;
  }
  return true;
}

}  // namespace tensorproto::edit
