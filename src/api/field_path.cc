#include "api/field_path.h"

#include <algorithm>

#include "base/utf8.h"
#include "diff/name_index.h"
#include "message/maps.h"
#include "text/escape.h"
#include "text/path_parser.h"

namespace tensorproto {
namespace api {
namespace {

constexpr size_t kMaxPathLength = 400;

bool findEntry(Context& context, const PathSegment& segment, PathStep& step) {
  const MessageType& type = *step.field->message;
  Value key{};
  TRY(parsePathKey(context, segment, type.key(), key));
  step.keyEntry = MessageRef::create(context.arena, type);
  step.keyEntry.set(type.key(), key);
  const auto compare = [&](Value entry) { return compareKeys({type, entry.slots}, step.keyEntry); };
  const std::span entries = step.owner.list(*step.field).values();
  const auto found = std::ranges::lower_bound(entries, 0, {}, compare);
  step.index = found - entries.begin();
  if (found != entries.end() && compare(*found) == 0) {
    step.value = MessageRef(type, found->slots).get(type.value());
  }
  return true;
}

bool findElement(Context& context, const PathSegment& segment, PathStep& step) {
  if (segment.quotedSubscript) {
    const auto names = diff::NameIndex::create(step.owner, *step.field);
    TRY(names || context.fail(kInvalidArgument, {"expected an index: the elements of ",
                                                 step.field->name, " have no unique names"}));
    step.index = names->find(*segment.quotedSubscript).value_or(UINT32_MAX);
  } else {
    TRY(parsePathIndex(context, segment, step.index));
  }
  const List list = step.owner.list(*step.field);
  if (step.index < list.size()) step.value = list[step.index];
  return true;
}

bool resolveStep(Context& context, const PathSegment& segment, PathStep& step) {
  step.text = segment.text;
  step.field = findPathField(context, step.owner.type(), segment);
  TRY(step.field != nullptr);
  if (segment.hasSubscript()) {
    TRY(step.field->isRepeated || failWrongField(context, step, "a repeated field or a map"));
    step.hasSubscript = true;
    return (step.field->isMap ? findEntry : findElement)(context, segment, step);
  }
  if (!step.field->isRepeated && step.owner.has(*step.field)) {
    step.value = step.owner.get(*step.field);
  }
  return true;
}

bool checkSubscriptExists(Context& context, const PathStep& step) {
  if (!step.hasSubscript || step.value) return true;
  context.fail(kMissingField,
               {step.keyEntry ? "no such key: " : "no such element: ", step.field->name,
                " has size ", step.owner.list(*step.field).size()});
  context.error.path = sanitizeText(step.text, kMaxPathLength);
  return false;
}

}  // namespace

bool resolvePath(Context& context, MessageRef root, std::string_view text, FieldPath& path) {
  std::vector<PathSegment> segments;
  TRY(parsePath(context, text, segments));
  MessageRef owner = root;
  for (const PathSegment& segment : segments) {
    PathStep& step = path.emplace_back(PathStep{.owner = owner});
    TRY(resolveStep(context, segment, step));
    if (&segment == &segments.back()) break;
    const MessageType* type = step.getValueField().message;
    TRY((type != nullptr && !step.isCollection()) || failWrongField(context, step, "a message"));
    owner = step.value ? MessageRef(*type, step.value->slots)
                       : MessageRef::create(context.arena, *type);
  }
  return true;
}

bool checkElementsExist(Context& context, const FieldPath& path) {
  return std::ranges::all_of(path, [&](const PathStep& step) {
    return step.field->isMap || checkSubscriptExists(context, step);
  });
}

bool checkSubscriptsExist(Context& context, const FieldPath& path) {
  return std::ranges::all_of(
      path, [&](const PathStep& step) { return checkSubscriptExists(context, step); });
}

MessageRef findMessage(Context& context, MessageRef root, std::string_view text) {
  if (text.empty()) return root;
  FieldPath path;
  if (!resolvePath(context, root, text, path) || !checkSubscriptsExist(context, path)) return {};
  const PathStep& step = path.back();
  const MessageType* type = step.getValueField().message;
  if (type == nullptr || step.isCollection()) {
    failWrongField(context, step, "a message");
    return {};
  }
  return step.value ? MessageRef(*type, step.value->slots)
                    : MessageRef::create(context.arena, *type);
}

std::string_view getTypeName(const Field& field) {
  if (field.message != nullptr) return field.message->fullName;
  return field.enumeration != nullptr ? field.enumeration->fullName : getTraits(field.kind).name;
}

bool failWrongField(Context& context, const PathStep& step, std::string_view expected) {
  const Field& field = step.getValueField();
  const std::string actual =
      field.isMap ? concat({"map<", getTypeName(field.message->key()), ", ",
                            getTypeName(field.message->value()), ">"})
                  : concat({step.isCollection() ? "repeated " : "", getTypeName(field)});
  context.fail(kWrongType, {"expected ", expected, ", but ", step.field->name,
                            step.hasSubscript ? "[…]" : "", " has type ", actual});
  return context.setMismatch(expected, actual);
}

std::unexpected<Error> takePathError(Context& context, std::string_view text) {
  if (context.error.path.empty()) context.error.path = sanitizeText(text, kMaxPathLength);
  return takeError(context);
}

}  // namespace api

std::string quoteKey(std::string_view key) {
  Arena arena;
  Buffer quoted;
  appendEscaped(quoted, asBytes(arena.copy(key)));
  return std::string(quoted.text());
}

}  // namespace tensorproto
