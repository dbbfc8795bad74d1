#include "edit/step.h"

#include "base/utf8.h"
#include "schema/schema.h"

namespace tensorproto::edit {
namespace {

bool bindSubscript(Context& context, Step& step) {
  const PathSegment& segment = *step.segment;
  if (step.field != nullptr && !step.field->isRepeated) {
    return failAtStep(context, step, kWrongType,
                      {"expected a repeated field or a map before a subscript, but ", segment.name,
                       " is singular"});
  }
  if (step.field != nullptr && step.field->isMap) {
    step.selector = Selector::kKey;
    return parsePathKey(context, segment, step.field->message->key(), step.key);
  }
  const bool hasNames = step.field == nullptr || step.field->message != nullptr;
  step.selector = segment.quotedSubscript && hasNames ? Selector::kName : Selector::kIndex;
  return step.selector == Selector::kName || parsePathIndex(context, segment, step.index);
}

bool bindAnyContent(Context& context, bool isLast, Step& step) {
  const std::string_view name = step.segment->name;
  step.contentType = step.owner->schema->findMessageByUrl(name.substr(1, name.size() - 2));
  if (step.contentType == nullptr) {
    return failAtStep(context, step, kUnknownType,
                      {"the schema has no type for ", sanitizeText(name, 200)});
  }
  return (!isLast && !step.segment->hasSubscript()) ||
         failAtStep(context, step, kInvalidArgument,
                    {"invalid path: expected '.' and a field name after the type URL"});
}

}  // namespace

bool bindStep(Context& context, Operation operation, bool isLast, Step& step) {
  const PathSegment& segment = *step.segment;
  if (step.owner != nullptr) {
    if (step.owner->isAny && segment.name.contains('/'))
      return bindAnyContent(context, isLast, step);
    step.field = findPathField(context, *step.owner, segment);
    TRY(step.field != nullptr);
  }
  if (segment.hasSubscript()) TRY(bindSubscript(context, step));
  const uint32_t depth = step.getChildDepth() - (isLast && step.getChildType() == nullptr ? 1 : 0);
  TRY(depth <= context.limits.maxDepth || context.failTooDeep());
  if (isLast && operation == Operation::kAppend) {
    const bool isList = step.field == nullptr || (step.field->isRepeated && !step.field->isMap);
    if (isList && !segment.hasSubscript()) return true;
    return failAtStep(context, step, kWrongType,
                      {"expected a repeated field to append to, but the path selects ",
                       step.isCollection() ? "a map" : "a single value"});
  }
  if (isLast || step.field == nullptr) return true;
  if (step.isCollection()) {
    return failAtStep(
        context, step, kWrongType,
        {"expected a message, but ", segment.name,
         step.field->isMap ? " is a map; add a key: " : " is repeated; add an index: ",
         segment.name, step.field->isMap ? "[\"key\"]" : "[0]"});
  }
  return step.getChildType() != nullptr ||
         failAtStep(context, step, kWrongType,
                    {"expected a message, but ", segment.name, " has type ",
                     getTraits(step.getValueField().kind).name});
}

bool isImplicitAnyStep(const MessageType* owner, const PathSegment& segment) {
  return owner != nullptr && owner->isAny && !segment.name.contains('/') &&
         owner->byName.get(segment.name) == nullptr;
}

bool failAtStep(Context& context, const Step& step, ErrorCode code, Fragments reason) {
  constexpr size_t kMaxPathLength = 400;
  context.fail(code, reason);
  context.error.path = sanitizeText(step.segment->text, kMaxPathLength);
  return false;
}

bool failMissingElement(Context& context, const Step& step, uint64_t elementCount) {
  const PathSegment& segment = *step.segment;
  if (step.selector == Selector::kName) {
    return failAtStep(
        context, step, kMissingField,
        {"no element of ", segment.name, " has the name ", sanitizeText(segment.subscript)});
  }
  return failAtStep(context, step, kMissingField,
                    {"index ", step.index, " is out of range: ", segment.name, " has ",
                     formatCount(elementCount, "element")});
}

bool failAmbiguousName(Context& context, const Step& step) {
  return failAtStep(context, step, kInvalidArgument,
                    {"expected an index: several elements of ", step.segment->name,
                     " have the name ", sanitizeText(step.segment->subscript)});
}

bool failEmptyAny(Context& context, const Step& step) {
  return failAtStep(context, step, kUnknownField,
                    {"the Any has no expanded content of a known type; write its type in the "
                     "path, as in [type.googleapis.com/package.Message].",
                     step.segment->name});
}

bool isEqualScalar(const Field& field, Value a, Value b) {
  if (!field.isScalar()) return a.slice.text() == b.slice.text();
  return loadValue(field, &a).bits == loadValue(field, &b).bits;
}

}  // namespace tensorproto::edit
