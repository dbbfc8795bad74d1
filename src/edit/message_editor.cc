#include "edit/message_editor.h"

#include "diff/name_index.h"
#include "message/any.h"
#include "message/maps.h"
#include "schema/schema.h"

namespace tensorproto::edit {
namespace {

bool findVisitedValue(Context& context, Visit& visit) {
  const Step& step = visit.step;
  const Field& field = *step.field;
  if (step.selector == Selector::kAll) {
    if (!field.isRepeated && visit.owner.has(field)) visit.value = visit.owner.get(field);
    return true;
  }
  const List list = field.isMap ? getSortedEntries(visit.owner, field) : visit.owner.list(field);
  visit.index = list.size();
  if (step.selector == Selector::kIndex && step.index < list.size()) visit.index = step.index;
  if (step.selector == Selector::kName) {
    const auto names = diff::NameIndex::create(visit.owner, field);
    TRY(names ||
        failAtStep(context, step, kInvalidArgument,
                   {"expected an index: the elements of ", field.name, " have no unique names"}));
    visit.index = names->find(*step.segment->quotedSubscript).value_or(list.size());
  }
  for (uint32_t i = 0; field.isMap && i < list.size(); ++i) {
    const Field& key = field.message->key();
    const MessageRef entry(*field.message, list[i].slots);
    if (isEqualScalar(key, entry.get(key), step.key)) visit.index = i;
  }
  if (visit.index == list.size()) return true;
  visit.value = list[visit.index];
  if (field.isMap)
    visit.value = MessageRef(*field.message, visit.value->slots).get(field.message->value());
  return true;
}

std::string_view getTypeUrl(MessageRef any) { return any.slice(getTypeUrlField(any)).text(); }

bool unpackVisitedAny(Context& context, Visit& visit) {
  const Step& step = visit.step;
  if (step.owner->schema->findMessageByUrl(getTypeUrl(visit.owner)) != step.contentType)
    return true;
  const MessageRef content = unpackAny(context, visit.owner, step.depth + 1);
  if (content) visit.value = content.asValue();
  return static_cast<bool>(content);
}

// A decoded list may be a slice of the input, so it is rebuilt rather than modified.
void spliceList(Context& context, const Visit& visit, uint32_t first, uint32_t last,
                std::span<const Value> values) {
  const Field& field = *visit.step.field;
  const List old = visit.owner.list(field);
  visit.owner.clear(field);
  for (uint32_t i = 0; i < first; ++i) visit.owner.add(context.arena, field, old[i]);
  for (const Value value : values) visit.owner.add(context.arena, field, value);
  for (uint32_t i = last; i < old.size(); ++i) visit.owner.add(context.arena, field, old[i]);
}

Value createEntry(Context& context, const Step& step, Value value) {
  const MessageRef entry = MessageRef::create(context.arena, *step.field->message);
  entry.set(entry.type().key(), step.key);
  entry.set(entry.type().value(), value);
  return entry.asValue();
}

bool storeValue(Context& context, Visit& visit, Value value) {
  const Step& step = visit.step;
  if (step.contentType != nullptr) {
    AnyPacker packer(context);
    packer.open();
    const std::string_view name = step.segment->name;
    return packer.close(visit.owner, name.substr(1, name.size() - 2),
                        {*step.contentType, value.slots});
  }
  if (step.selector == Selector::kAll) {
    visit.owner.set(*step.field, value);
  } else {
    const bool isMissing = step.selector == Selector::kIndex
                               ? step.index != visit.index
                               : step.selector == Selector::kName && !visit.value;
    TRY(!isMissing || failMissingElement(context, step, visit.index));
    const Value element = step.field->isMap ? createEntry(context, step, value) : value;
    spliceList(context, visit, visit.index, visit.index + 1, {&element, 1});
  }
  visit.value = value;
  return true;
}

bool editVisitedField(Context& context, Visit& visit, const Edit& edit) {
  const Step& step = visit.step;
  if (edit.operation == Operation::kDelete) {
    if (step.selector == Selector::kAll) visit.owner.clear(*step.field);
    if (step.selector != Selector::kAll)
      spliceList(context, visit, visit.index, visit.index + 1, {});
    return true;
  }
  std::vector<Value> values;
  TRY(convertToValues(context, edit, step, values));
  if (!step.isCollection()) return storeValue(context, visit, values[0]);
  const uint32_t size = visit.owner.list(*step.field).size();
  visit.index = edit.operation == Operation::kAppend ? size : 0;
  spliceList(context, visit, visit.index, size, values);
  return true;
}

}  // namespace

bool followPath(Context& context, MessageRef root, Segments path, Operation operation,
                std::vector<Visit>& visits) {
  for (Visit visit{.step = {.owner = &root.type()}, .owner = root};;) {
    Step& step = visit.step;
    step.segment = path.data();
    if (isImplicitAnyStep(step.owner, path[0])) {
      const std::string_view url = getTypeUrl(visit.owner);
      TRY(url.contains('/') || failEmptyAny(context, step));
      step.segment =
          &(context.arena.make<PathSegment>() = {
                .name = context.arena.copy(concat({"[", url, "]"})), .text = path[0].text});
    } else {
      path = path.subspan(1);
    }
    TRY(bindStep(context, operation, path.empty(), step));
    TRY(step.field != nullptr ? findVisitedValue(context, visit)
                              : unpackVisitedAny(context, visit));
    visits.push_back(visit);
    if (path.empty()) return true;
    const MessageType& type = *step.getChildType();
    visit = {.step = {.owner = &type, .depth = step.getChildDepth()},
             .owner = visit.value ? MessageRef(type, visit.value->slots)
                                  : MessageRef::create(context.arena, type)};
  }
}

bool editMessage(Context& context, std::span<Visit> visits, const Edit& edit) {
  TRY(editVisitedField(context, visits.back(), edit));
  for (size_t i = visits.size() - 1; i-- > 0;) {
    // A message that was present has been modified in place, unless it was unpacked from an Any.
    if (visits[i].value && visits[i].step.field != nullptr) continue;
    TRY(storeValue(context, visits[i], visits[i + 1].owner.asValue()));
  }
  return true;
}

bool isPresent(std::span<const Visit> visits) {
  const Visit& visit = visits.back();
  return visit.step.selector == Selector::kAll ? visit.owner.isSet(*visit.step.field)
                                               : visit.value.has_value();
}

MessageRef createHolder(Context& context, const Visit& visit) {
  const Field& field = *visit.step.field;
  const MessageRef holder = MessageRef::create(context.arena, visit.owner.type());
  if (visit.step.selector != Selector::kAll) {
    if (!visit.value) return holder;
    holder.add(context.arena, field,
               field.isMap ? createEntry(context, visit.step, *visit.value) : *visit.value);
  } else if (visit.owner.has(field)) {
    holder.set(field, visit.owner.stored(field));
  }
  return holder;
}

}  // namespace tensorproto::edit
