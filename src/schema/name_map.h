#pragma once

#include <span>
#include <string_view>

#include "base/arena.h"
#include "base/bytes.h"

namespace tensorproto {

class UntypedNameMap {
 protected:
  [[nodiscard]] const void* find(std::string_view name) const {
    return entries_.empty() ? nullptr : findEntry(name).value;
  }
  bool add(Arena& arena, std::string_view name, const void* value);

 private:
  struct Entry {
    std::string_view name;
    const void* value;
  };

  [[nodiscard]] Entry& findEntry(std::string_view name) const {
    for (size_t i = hashText(name);; ++i) {
      Entry& entry = entries_[i & (entries_.size() - 1)];
      if (entry.value == nullptr || isEqualText(entry.name, name)) return entry;
    }
  }

  std::span<Entry> entries_;
  size_t count_ = 0;
};

// An arena-allocated hash table from names to objects that outlive it.
template <typename T>
class NameMap : UntypedNameMap {
 public:
  [[nodiscard]] const T* get(std::string_view name) const {
    return static_cast<const T*>(find(name));
  }
  // Returns false, and changes nothing, if `name` is already present.
  bool insert(Arena& arena, std::string_view name, const T& value) {
    return add(arena, name, &value);
  }
};

}  // namespace tensorproto
