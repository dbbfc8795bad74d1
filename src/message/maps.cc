#include "message/maps.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

namespace tensorproto {
namespace {

// An entry, with a number that orders its key unless another entry has the same number.
struct SortItem {
  uint64_t prefix;
  Value* slots;
};

[[gnu::always_inline]] inline SortItem createSortItem(const MessageType& type, Value* slots) {
  const Field& key = type.key();
  const MessageRef entry(type, slots);
  if (key.isScalar()) {
    return {entry.scalar(key) ^ (key.isSignedInteger ? uint64_t{1} << 63 : 0), slots};
  }
  // The arena pads its allocations, so eight bytes are readable.
  const Bytes text = entry.stored(key).slice.bytes();
  const uint64_t unusedBits = text.size() < 8 ? UINT64_MAX << (8 * text.size()) : 0;
  return {std::byteswap(load<uint64_t>(text.data()) & ~unusedBits), slots};
}

[[gnu::noinline]] int compareTextKeys(const MessageType& type, Value* left, Value* right) {
  if (type.key().isScalar()) return 0;
  const Bytes a = MessageRef(type, left).stored(type.key()).slice.bytes();
  const Bytes b = MessageRef(type, right).stored(type.key()).slice.bytes();
  const size_t commonSize = std::min(a.size(), b.size());
  size_t i = 0;
  while (i + 8 <= commonSize && load<uint64_t>(&a[i]) == load<uint64_t>(&b[i])) i += 8;
#pragma clang loop unroll(disable)
  while (i < commonSize && a[i] == b[i]) ++i;
  if (i < commonSize) return a[i] - b[i];
  return a.size() < b.size() ? -1 : static_cast<int>(a.size() > b.size());
}

[[gnu::always_inline]] inline bool precedes(const MessageType& type, SortItem a, SortItem b) {
  return a.prefix != b.prefix ? a.prefix < b.prefix : compareTextKeys(type, a.slots, b.slots) < 0;
}

constexpr size_t kRunLength = 16;

// Sorts at most kRunLength entries into `items`, by insertion. Returns false if their keys were
// already strictly ascending.
[[gnu::noinline]] bool sortRun(const MessageType& type, const Value* entries, size_t count,
                               SortItem* items) {
  bool isUnsorted = false;
  for (size_t i = 0; i < count; ++i) {
    const SortItem item = createSortItem(type, entries[i].slots);
    size_t index = i;
    if (i > 0 && !precedes(type, items[i - 1], item)) {
      isUnsorted = true;
      for (; index > 0 && precedes(type, item, items[index - 1]); --index) {
        items[index] = items[index - 1];
      }
    }
    items[index] = item;
  }
  return isUnsorted;
}

// Stores the last entry of each key in `entries`, and returns their count.
[[gnu::noinline]] size_t storeUnique(const MessageType& type, const SortItem* items, size_t count,
                                     Value* entries) {
  size_t uniqueCount = 0;
  for (size_t i = 0; i < count; ++i) {
    if (i + 1 == count || precedes(type, items[i], items[i + 1])) {
      entries[uniqueCount++].slots = items[i].slots;
    }
  }
  return uniqueCount;
}

// This is a merge sort, since std::stable_sort would add kilobytes to the module.
[[gnu::noinline]] size_t sortManyEntries(const MessageType& type, Value* entries, size_t count) {
  const auto storage = std::make_unique_for_overwrite<SortItem[]>(2 * count);
  SortItem* items = storage.get();
  SortItem* merged = items + count;
  bool isUnsorted = false;
  for (size_t i = 0; i < count; i += kRunLength) {
    isUnsorted |= sortRun(type, entries + i, std::min(kRunLength, count - i), items + i) ||
                  (i > 0 && !precedes(type, items[i - 1], items[i]));
  }
  if (!isUnsorted) return count;
  for (size_t run = kRunLength; run < count; run *= 2) {
    for (size_t i = 0; i < count; i += 2 * run) {
      SortItem* middle = items + std::min(i + run, count);
      std::merge(items + i, middle, middle, items + std::min(i + (2 * run), count), merged + i,
                 [&type](SortItem a, SortItem b) { return precedes(type, a, b); });
    }
    std::swap(items, merged);
  }
  return storeUnique(type, items, count, entries);
}

}  // namespace

void completeEntry(Context& context, MessageRef entry) {
  for (const Field& field : entry.type().fields) {
    if (entry.has(field)) continue;
    Value value{.bits = 0};
    if (field.message != nullptr) {
      value = MessageRef::create(context.arena, *field.message).asValue();
    } else if (field.enumeration != nullptr) {
      value.bits = field.enumeration->values[0].number;
    } else if (!field.isScalar()) {
      makeString(context, "", value);
    }
    entry.set(field, value);
  }
}

int compareKeys(MessageRef a, MessageRef b) {
  const SortItem left = createSortItem(a.type(), a.asValue().slots);
  const SortItem right = createSortItem(a.type(), b.asValue().slots);
  if (left.prefix == right.prefix) return compareTextKeys(a.type(), left.slots, right.slots);
  return left.prefix < right.prefix ? -1 : 1;
}

size_t sortEntries(const MessageType& type, Value* entries, size_t count) {
  if (count > kRunLength) return sortManyEntries(type, entries, count);
  std::array<SortItem, kRunLength> items;  // NOLINT(*-member-init): sortRun initializes them.
  return sortRun(type, entries, count, items.data())
             ? storeUnique(type, items.data(), count, entries)
             : count;
}

}  // namespace tensorproto
