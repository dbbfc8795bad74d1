#pragma once

#include "message/message.h"

namespace tensorproto {

// Sets a missing key or value of `entry` to its default, so that readers need not handle absence.
// Every parser calls this at the end of a map entry.
void completeEntry(Context& context, MessageRef entry);

inline bool isCompleteEntry(MessageRef entry) { return entry.asValue().slots->bits == 0b11; }

// Orders two entries of one map by key, as protoc prints them.
int compareKeys(MessageRef a, MessageRef b);

// Sorts `entries` by key in place, removes duplicate keys, and returns the new count. For a
// duplicate key, the last entry is kept.
size_t sortEntries(const MessageType& type, Value* entries, size_t count);

// Applies sortEntries to the field `map`, and returns its entries.
[[gnu::always_inline]] inline List getSortedEntries(MessageRef message, const Field& map) {
  const Bytes list = message.slice(map).bytes();
  if (list.size() <= sizeof(Value)) return {map, list};
  auto* entries = reinterpret_cast<Value*>(const_cast<uint8_t*>(list.data()));
  const size_t count = sortEntries(*map.message, entries, list.size() / sizeof(Value));
  // A map that is already sorted and unique is not written to, so threads can share it.
  if (count * sizeof(Value) != list.size()) {
    message.set(map, {.slice = Slice(list.first(count * sizeof(Value)))});
  }
  return message.list(map);
}

}  // namespace tensorproto
