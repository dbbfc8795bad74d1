#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "base/context.h"
#include "message/value.h"
#include "schema/types.h"

namespace tensorproto {

// A handle to a message in the flat representation, which is the intermediate form for binary,
// text, JSON and JavaScript objects. The representation is an array of Values:
//
//   presence   a bit for each field and for unknown ones, 64 per Value; without it, a slot is
//   invalid fields     a slot for each field, in the order of their numbers; see Field::slotIndex
//   unknown    a slot for the bytes of unknown fields
//
// A list is a Slice of its elements or, if it is not resident, of a packed field's payload. A map
// is a list of entry messages. js/src/marshal/ reads and writes the same layout.
class MessageRef {
 public:
  MessageRef() = default;
  MessageRef(const MessageType& type, Value* slots) : type_(&type), slots_(slots) {}

  [[gnu::always_inline]] static MessageRef create(Arena& arena, const MessageType& type) {
    const size_t header = headerSize(type);
    auto* slots =
        reinterpret_cast<Value*>(arena.allocate((type.unknownSlotIndex + 1) * sizeof(Value)));
    slots[0].bits = 0;
    if (header > 1) [[unlikely]] {
      std::memset(static_cast<void*>(slots), 0, header * sizeof(Value));
    }
    return {type, slots};
  }

  // Returns false for the null handle that signals failure.
  explicit operator bool() const { return slots_ != nullptr; }
  [[nodiscard]] const MessageType& type() const { return *type_; }
  [[nodiscard]] Value asValue() const { return {.slots = slots_}; }

  // Returns whether the field's slot is initialized, even if to the default value.
  [[nodiscard]] bool has(const Field& field) const { return hasSlot(field.index); }

  // Returns whether the field would be serialized.
  [[nodiscard]] bool isSet(const Field& field) const {
    if (!has(field)) return false;
    if (field.hasPresence) return true;
    return field.isScalar() && !field.isRepeated ? scalar(field) != 0
                                                 : slot(field).slice.size() != 0;
  }

  // Requires a singular field that is present.
  [[nodiscard]] Value get(const Field& field) const {
    return field.isScalar() ? Value{.bits = scalar(field)} : slot(field);
  }
  // Like `get`, for a number, bool or enum. It is branchless, since widths are unpredictable.
  [[nodiscard]] uint64_t scalar(const Field& field) const {
    const uint32_t unused = 64 - (8 * field.width);
    const uint64_t high = slot(field).bits << unused;
    return field.isSignedInteger ? static_cast<int64_t>(high) >> unused : high >> unused;
  }
  // Returns the slot of a present field that is not a singular scalar.
  [[nodiscard]] const Value& stored(const Field& field) const { return slot(field); }
  [[nodiscard]] MessageRef child(const Field& field) const {
    return {*field.message, slot(field).slots};
  }
  // Requires a string, bytes or repeated field. Returns an empty slice if the field is absent.
  [[nodiscard]] Slice slice(const Field& field) const {
    return getSlotSlice(field.index, field.slotIndex);
  }
  [[nodiscard]] List list(const Field& field) const { return {field, slice(field).bytes()}; }
  [[nodiscard]] Bytes unknown() const {
    return getSlotSlice(type_->fields.size(), type_->unknownSlotIndex).bytes();
  }

  // Also clears the other members of the field's oneof.
  [[gnu::always_inline]] void set(const Field& field, Value value) const {
    if (field.oneof != nullptr && !isEmpty()) [[unlikely]] {
      clearOneof(slots_, *field.oneof);
    }
    markPresent(field.index);
    slot(field) = value;
  }

  // Appends to a list of strings, bytes or messages.
  [[gnu::always_inline]] void append(Arena& arena, const Field& field, Value value) const {
    if (has(field)) {
      store(extend(arena, field.index, field.slotIndex, sizeof(Value), 0), value);
    } else {
      store(createList(arena, field, sizeof(Value), kMinListCapacity), value);
    }
  }

  // Makes an absent list `size` bytes long. All `capacity` bytes of it may be overwritten.
  [[nodiscard, gnu::always_inline]] uint8_t* createList(Arena& arena, const Field& field,
                                                        uint32_t size, uint32_t capacity) const {
    uint8_t* list = allocateList(arena, capacity);
    markPresent(field.index);
    slot(field).slice = Slice(Bytes(list, size));
    return list;
  }

  // Sets a singular field, or appends to a repeated one.
  [[gnu::always_inline]] void add(Arena& arena, const Field& field, Value value) const {
    if (field.isRepeated) {
      // A scalar is narrower than a Value, so the remaining bytes are written to the slack.
      store(extend(arena, field.index, field.slotIndex, getElementSize(field), sizeof(Value)),
            value);
    } else {
      set(field, value);
    }
  }

  // Returns the target for the field's next occurrence: a new message, or the existing one to merge
  // into.
  [[nodiscard, gnu::always_inline]] MessageRef addChild(Arena& arena, const Field& field) const {
    if (!field.isRepeated && has(field)) return child(field);
    const MessageRef added = create(arena, *field.message);
    field.isRepeated ? append(arena, field, added.asValue()) : set(field, added.asValue());
    return added;
  }

  // Appends `size` uninitialized bytes to a list. The `slack` bytes after them may be overwritten.
  [[nodiscard]] uint8_t* extendList(Arena& arena, const Field& field, uint64_t size,
                                    size_t slack) const {
    return extend(arena, field.index, field.slotIndex, size, slack);
  }
  [[nodiscard]] uint8_t* extendUnknown(Arena& arena, size_t size) const {
    return extend(arena, type_->fields.size(), type_->unknownSlotIndex, size, 0);
  }
  void clear(const Field& field) const { clearSlot(slots_, field.index); }

  // Returns the member of `oneof` that is present, or null.
  [[nodiscard]] const Field* findActiveMember(const Oneof& oneof) const;

  // Calls `visit(field)`, until it returns false, for each field that is set, lowest number first.
  template <typename Visit>
  bool forEachSet(Visit visit) const {
    const size_t count = type_->fields.size();
    for (size_t base = 0; base < count; base += 64) {
      for (uint64_t bits = slots_[base / 64].bits; bits != 0; bits &= bits - 1) {
        const size_t index = base + std::countr_zero(bits);
        if (index < count && isSet(type_->fields[index])) TRY(visit(type_->fields[index]));
      }
    }
    return true;
  }

  // Calls `visit(field)` for each field that is present, highest number first.
  template <typename Visit>
  [[gnu::always_inline]] void forEachInReverse(Visit visit) const {
    const size_t count = type_->fields.size();
    for (size_t word = headerSize(*type_); word-- > 0;) {
      for (uint64_t bits = slots_[word].bits; bits != 0;) {
        const size_t bit = 63 - std::countl_zero(bits);
        bits ^= uint64_t{1} << bit;
        const size_t index = (word * 64) + bit;
        if (index < count) visit(type_->fields[index]);
      }
    }
  }

 private:
  static constexpr uint32_t kMinListCapacity = 24;

  static size_t headerSize(const MessageType& type) {
    return MessageType::getHeaderSize(type.fields.size());
  }

  [[nodiscard]] bool isEmpty() const { return slots_[0].bits == 0 && headerSize(*type_) == 1; }
  [[nodiscard]] bool hasSlot(size_t index) const {
    return (slots_[index / 64].bits >> index % 64 & 1) != 0;
  }
  [[nodiscard]] Value& slot(const Field& field) const { return slots_[field.slotIndex]; }
  [[nodiscard]] Slice getSlotSlice(size_t index, size_t slotIndex) const {
    return hasSlot(index) ? slots_[slotIndex].slice : Slice(Bytes());
  }
  static void clearSlot(Value* slots, size_t index) {
    slots[index / 64].bits &= ~(uint64_t{1} << index % 64);
  }
  void markPresent(size_t index) const { slots_[index / 64].bits |= uint64_t{1} << index % 64; }

  // A growable list stores its capacity in the preceding 8 bytes. A list assigned by `set` does
  // not.
  [[nodiscard, gnu::always_inline]] uint8_t* extend(Arena& arena, size_t index, size_t slotIndex,
                                                    uint64_t size, size_t slack) const {
    const Bytes old = getSlotSlice(index, slotIndex).bytes();
    const uint64_t requiredSize = old.size() + size + slack;
    auto* list = const_cast<uint8_t*>(old.data());
    if (list == nullptr) {
      list = allocateList(arena, requiredSize);
    } else if (requiredSize > load<uint64_t>(list - 8)) [[unlikely]] {
      list = growList(arena, list, old.size(), requiredSize);
    }
    markPresent(index);
    slots_[slotIndex].slice = Slice(Bytes(list, old.size() + size));
    return list + old.size();
  }
  [[gnu::always_inline]] static uint8_t* allocateList(Arena& arena, uint64_t requiredSize) {
    const uint64_t capacity = requiredSize < kMinListCapacity ? kMinListCapacity : requiredSize;
    uint8_t* header = arena.allocate(8 + capacity);
    store(header, capacity);
    return header + 8;
  }
  // These functions are static, so that the caller's MessageRef can stay in registers.
  static uint8_t* growList(Arena& arena, const uint8_t* old, size_t size, uint64_t requiredSize);
  static void clearOneof(Value* slots, const Oneof& oneof);

  const MessageType* type_ = nullptr;
  Value* slots_ = nullptr;
};

// Creates the value of a string field. Returns false, without recording an error, if `text` is not
// valid UTF-8.
inline bool makeString(Context& context, std::string_view text, Value& value) {
  const char* interned = context.strings.intern(context.arena, text);
  if (interned == nullptr) return false;
  value.slice = Slice(std::string_view(interned, text.size()));
  return true;
}

}  // namespace tensorproto
