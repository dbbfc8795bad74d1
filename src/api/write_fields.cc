// The members of Message that modify a field by its path. Each validates all of its arguments
// before the first modification.

#include <algorithm>

#include "api/convert_field_value.h"
#include "api/copier.h"

namespace tensorproto {

using namespace api;

namespace {

// Returns the nesting depth that a value of `field` adds to its owner.
uint64_t measureDepth(const Field& field, Value value) {
  if (field.message == nullptr) return 0;
  const MessageRef message(*field.message, value.slots);
  uint64_t depth = 0;
  message.forEachInReverse([&](const Field& child) {
    if (child.message == nullptr) return;
    const std::span values =
        child.isRepeated ? message.list(child).values() : std::span(&message.stored(child), 1);
    for (const Value& element : values) depth = std::max(depth, measureDepth(child, element));
  });
  return depth + 1;
}

// Returns the nesting depth of the message that has the last value of `path`.
uint64_t measureDepth(const FieldPath& path) {
  return path.size() - 1 +
         std::ranges::count_if(path, [](const PathStep& step) { return step.field->isMap; });
}

std::span<Value> getMutableValues(MessageRef owner, const Field& field) {
  const std::span values = owner.list(field).values();
  return {const_cast<Value*>(values.data()), values.size()};
}

uint8_t* getMutableElement(const PathStep& step) {
  const Bytes list = step.owner.list(*step.field).bytes();
  return const_cast<uint8_t*>(&list[step.index * getElementSize(*step.field)]);
}

// One modification of a message.
class Editor {
 public:
  Editor(Context& context, MessageState& state, const FieldPath& path)
      : context_(context), state_(state), path_(path), copier_(state.arena) {}
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor() { state_.addedBytes += copier_.byteCount(); }

  bool set(const FieldValue& source) {
    const PathStep& step = path_.back();
    TRY(!step.isCollection() || failWrongField(context_, step, "a single value"));
    Value value{};
    TRY(importValue(source, value));
    storeValue(path_.size() - 1, value);
    return true;
  }

  bool setElements(std::span<const FieldValue> sources) {
    const Field& field = *path_.back().field;
    TRY(checkList(sources.size()));
    const MessageRef holder = MessageRef::create(context_.arena, path_.back().owner.type());
    for (const FieldValue& source : sources) {
      Value value{};
      TRY(importValue(source, value));
      holder.add(state_.arena, field, value);
    }
    state_.addedBytes += holder.slice(field).size() + sizeof(Value);
    editOwner(path_.size() - 1,
              [&](MessageRef owner) { owner.set(field, {.slice = holder.slice(field)}); });
    return true;
  }

  bool append(const FieldValue& source) {
    const PathStep& step = path_.back();
    Value value{};
    TRY(checkList(uint64_t{step.isCollection() ? step.owner.list(*step.field).size() : 0} + 1));
    TRY(importValue(source, value));
    state_.addedBytes += getElementSize(*step.field);
    editOwner(path_.size() - 1,
              [&](MessageRef owner) { owner.add(state_.arena, *step.field, value); });
    return true;
  }

 private:
  bool checkList(uint64_t elementCount) {
    const PathStep& step = path_.back();
    TRY((step.isCollection() && !step.field->isMap) ||
        failWrongField(context_, step, "a repeated field"));
    TRY(measureDepth(path_) <= state_.limits.maxDepth || context_.failTooDeep());
    return checkListSize(context_, elementCount, getElementSize(*step.field));
  }

  // Converts `source`, and copies it into the message's arena.
  bool importValue(const FieldValue& source, Value& value) {
    const Field& field = path_.back().getValueField();
    TRY(convertFieldValue(context_, field, source, value));
    TRY(measureDepth(path_) + measureDepth(field, value) <= state_.limits.maxDepth ||
        context_.failTooDeep());
    value = copier_.copyValue(field, value);
    return true;
  }

  // Calls `edit` with the owner of a step. An absent owner is built first and attached last, so a
  // failed allocation leaves the message unchanged.
  template <typename Edit>
  void editOwner(size_t stepIndex, Edit edit) {
    const MessageRef owner = path_[stepIndex].owner;
    if (stepIndex == 0 || path_[stepIndex - 1].value) return edit(owner);
    const MessageRef created = copier_.copyMessage(owner);
    edit(created);
    storeValue(stepIndex - 1, created.asValue());
  }

  void storeValue(size_t stepIndex, Value value) {
    const PathStep& step = path_[stepIndex];
    const Field& field = *step.field;
    editOwner(stepIndex, [&](MessageRef owner) {
      if (field.isMap) {
        storeEntry(owner, step, value);
      } else if (field.isRepeated) {
        std::memcpy(getMutableElement(step), &value, getElementSize(field));
      } else {
        owner.set(field, value);
      }
    });
  }

  // Keeps the entries sorted by key.
  void storeEntry(MessageRef owner, const PathStep& step, Value value) {
    const MessageRef entry = copier_.copyMessage(step.keyEntry);
    entry.set(entry.type().value(), value);
    if (!step.value) owner.add(state_.arena, *step.field, entry.asValue());
    const std::span entries = getMutableValues(owner, *step.field).subspan(step.index);
    if (!step.value) std::ranges::shift_right(entries, 1);
    entries.front() = entry.asValue();
  }

  Context& context_;
  MessageState& state_;
  const FieldPath& path_;
  Copier copier_;
};

void removeElement(const PathStep& step) {
  const Bytes list = step.owner.list(*step.field).bytes();
  const size_t size = getElementSize(*step.field);
  uint8_t* element = getMutableElement(step);
  std::memmove(element, element + size, list.size() - ((step.index + 1) * size));
  step.owner.set(*step.field, {.slice = Slice(list.first(list.size() - size))});
}

// An arena cannot free a replaced value. Copying the message each time that its arena has doubled
// bounds the memory, at a constant amortized cost.
void compactIfNeeded(Message& message) {
  constexpr uint64_t kMinAddedBytes = 16 << 10;
  const MessageState& state = MessageState::get(message);
  if (state.addedBytes > std::max(state.initialBytes, kMinAddedBytes)) message = Message(message);
}

template <typename Edit>
Result<void> modifyMessage(Message& message, std::string_view path, Edit edit) {
  return catchOutOfMemory([&] {
    compactIfNeeded(message);
    MessageState& state = MessageState::get(message);
    return runWithPath<void>(state, path, [&](Context& context, const FieldPath& steps) {
      Editor editor(context, state, steps);
      return checkElementsExist(context, steps) && edit(editor);
    });
  });
}

}  // namespace

Result<void> Message::set(std::string_view path, const FieldValue& value) {
  return modifyMessage(*this, path, [&](Editor& editor) { return editor.set(value); });
}

Result<void> Message::setElements(std::string_view path, std::span<const FieldValue> values) {
  return modifyMessage(*this, path, [&](Editor& editor) { return editor.setElements(values); });
}

Result<void> Message::append(std::string_view path, const FieldValue& value) {
  return modifyMessage(*this, path, [&](Editor& editor) { return editor.append(value); });
}

Result<void> Message::clear(std::string_view path) {
  return runWithPath<void>(*state_, path, [](Context& context, const FieldPath& steps) {
    TRY(checkElementsExist(context, steps));
    const PathStep& step = steps.back();
    if (!step.hasSubscript) {
      step.owner.clear(*step.field);
    } else if (step.value) {
      removeElement(step);
    }
    return true;
  });
}

}  // namespace tensorproto
