#include "base/string_table.h"

#include <bit>

#include "base/utf8.h"

namespace tensorproto {

[[gnu::noinline]] const char* StringTable::intern(Arena& arena, const char* data, size_t size) {
  // Three 64-bit words distinguish most strings without a loop, and cover a short one completely.
  const bool isLong = size > 8;
  const uint64_t head = isLong ? load<uint64_t>(data) : loadShort(data, size);
  const uint64_t middle = isLong ? load<uint64_t>(data + (size / 2) - 4) : 0;
  const uint64_t tail = isLong ? load<uint64_t>(data + size - 8) : 0;
  const uint64_t mixed = (head ^ std::rotl(middle, 21) ^ std::rotl(tail, 43)) + size;
  const std::string_view text(data, size);
  const uint32_t hash = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15 >> (64 - kHashBits);
  const uint32_t cacheIndex = hash % CachedString::kCount;
  // A call that has many new strings gains nothing from the cache.
  if (cache_ != nullptr && entries_.size() < 64) {
    CachedString& cached = cache_[cacheIndex];
    if (size != 0 && isEqualText({cached.text.data(), cached.size}, text)) {
      cached.lastCall = call_;
      return cached.text.data();
    }
  }
  uint32_t& entryIndex = entryByHash_[hash];
  if (entryIndex < entries_.size() && isEqualText(entries_[entryIndex].text, text)) {
    return entries_[entryIndex].text.data();
  }

  const bool isShortAscii = size <= 24 && ((head | middle | tail) & 0x8080808080808080) == 0;
  const std::optional<size_t> length = isShortAscii ? size : getUtf16Length(text);
  if (!length) return nullptr;
  entryIndex = entries_.size();
  uint8_t* copy = arena.allocate(uint64_t{size} + sizeof entryIndex) + sizeof entryIndex;
  store<uint32_t>(copy - sizeof entryIndex, CachedString::kCount + entryIndex);
  copyBytes(copy, asBytes(text));
  entries_.push_back({asText({copy, size}), static_cast<uint32_t>(*length), cacheIndex});
  return entries_.back().text.data();
}

bool StringTable::addToCache(const Entry& entry) {
  CachedString& cached = cache_[entry.cacheIndex];
  if (entry.text.empty() || entry.text.size() > cached.text.size() || cached.lastCall == call_) {
    return false;
  }
  cached.lastCall = call_;
  cached.size = entry.text.size();
  cached.index = entry.cacheIndex;
  copyBytes(cached.text.data(), asBytes(entry.text));
  return true;
}

}  // namespace tensorproto
