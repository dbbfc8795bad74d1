#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/bytes.h"

namespace tensorproto {

// A copy of a short string that JavaScript has kept from an earlier call. Keys and names recur from
// call to call, and a call to TextDecoder takes longer than decoding a small message.
struct CachedString {
  static constexpr uint32_t kCount = 512;

  // The last call that used this element, during which it must not be replaced.
  uint32_t lastCall;
  uint32_t size;
  uint32_t index;
  std::array<char, 52> text;
};

// The validated strings of one call, indexed so that JavaScript can decode them in one batch and
// create each only once. A string's index is stored in the four bytes before its text. It is an
// index in the cache, or CachedString::kCount more than an index in `entries`.
class StringTable {
 public:
  struct Entry {
    std::string_view text;
    uint32_t utf16Length;
    // The element of the cache that can hold `text`.
    uint32_t cacheIndex;
  };

  // Returns a copy of `text` in `arena`, or null if `text` is not valid UTF-8.
  const char* intern(Arena& arena, std::string_view text) {
    return intern(arena, text.data(), text.size());
  }

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  void clear() {
    entries_.clear();
    ++call_;
  }

  // Makes `intern` return the strings that `cache` holds, without adding entries for them.
  void setCache(std::span<CachedString, CachedString::kCount> cache) { cache_ = cache.data(); }
  // Returns false if the text is too long, or this call has used its element. Requires a cache.
  bool addToCache(const Entry& entry);

 private:
  // WebAssembly passes structs through memory, but scalars in registers.
  const char* intern(Arena& arena, const char* data, size_t size);

  static constexpr uint32_t kHashBits = 13;

  std::vector<Entry> entries_;
  CachedString* cache_ = nullptr;
  uint32_t call_ = 1;
  // A lossy index: a hash collision only adds a duplicate entry, so no input degrades performance
  // and the index never needs clearing.
  std::array<uint32_t, 1U << kHashBits> entryByHash_{};
};

}  // namespace tensorproto
