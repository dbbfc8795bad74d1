#include "schema/name_map.h"

#include <algorithm>
#include <utility>

namespace tensorproto {

bool UntypedNameMap::add(Arena& arena, std::string_view name, const void* value) {
  if (2 * count_ >= entries_.size()) {
    const size_t capacity = std::max<size_t>(8, 2 * entries_.size());
    for (const Entry& entry : std::exchange(entries_, arena.makeArray<Entry>(capacity))) {
      if (entry.value != nullptr) findEntry(entry.name) = entry;
    }
  }
  Entry& entry = findEntry(name);
  if (entry.value != nullptr) return false;
  entry = {.name = name, .value = value};
  ++count_;
  return true;
}

}  // namespace tensorproto
