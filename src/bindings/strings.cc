#include "bindings/strings.h"

#include <array>

#include "bindings/session.h"

// A message's strings cross the boundary together, because each call to TextDecoder or TextEncoder
// is expensive.
namespace tensorproto::bindings {
namespace {

// The last element is padding, since a string's reader may read past its end.
std::array<CachedString, CachedString::kCount + 1> cache;

}  // namespace

// Returns the address of an ExportedStrings, or 0 if the call has no strings besides cached ones.
DIRECT_EXPORT Address exportStrings() {
  // A cached substring keeps all the text of its call in JavaScript's memory.
  constexpr uint64_t kMaxCachedCallSize = 2048;
  StringTable& table = session.context.strings;
  const auto entries = table.entries();
  if (entries.empty()) return 0;
  table.setCache(std::span(cache).first<CachedString::kCount>());
  uint64_t size = 0;
  for (const StringTable::Entry& entry : entries) size += entry.text.size();
  Arena& arena = session.context.arena;
  auto* string = reinterpret_cast<ExportedString*>(
      arena.allocate(uint64_t{sizeof(ExportedString)} * entries.size()));
  uint8_t* text = arena.allocate(size);
  auto& exported = arena.make<ExportedStrings>();
  exported = {.count = static_cast<uint32_t>(entries.size()),
              .text = text,
              .textSize = static_cast<uint32_t>(size),
              .strings = string};
  for (const StringTable::Entry& entry : entries) {
    const bool isCached = size <= kMaxCachedCallSize && table.addToCache(entry);
    *string++ = {.utf16Length = entry.utf16Length,
                 .cacheIndex = isCached ? static_cast<int32_t>(entry.cacheIndex) : -1};
    copyBytes(text, asBytes(entry.text));
    text += entry.text.size();
  }
  return toAddress(&exported);
}

// Points each pending slot at its range of the concatenated `text`. Returns false if a surrogate
// pair spans two strings.
DIRECT_EXPORT bool importStrings(Address last, Address text, uint32_t size, bool isAscii) {
  const uint8_t* end = &at<const uint8_t>(text) + size;
  for (auto* slot = &at<PendingString>(last); slot != nullptr;) {
    const PendingString pending = *slot;
    const uint8_t* start = isAscii ? end - pending.utf16Length : end;
    for (uint32_t remainingUnits = isAscii ? 0 : pending.utf16Length; remainingUnits > 0;) {
      --start;
      const uint32_t units = *start >= 0xf0 ? 2 : (*start & 0xc0) != 0x80 ? 1 : 0;
      TRY(units <= remainingUnits);
      remainingUnits -= units;
    }
    store(slot, Slice(Bytes(start, end)));
    end = start;
    slot = pending.previous;
  }
  return true;
}

}  // namespace tensorproto::bindings
