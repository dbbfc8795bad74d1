#pragma once

#include <cstdlib>
#include <span>

namespace tensorproto {

// Sorts by a three-way comparison. It uses qsort, because each instantiation of std::sort would add
// kilobytes to the module.
template <auto kCompare, typename T>
void sortBy(std::span<T> items) {
  if (items.empty()) return;
  std::qsort(static_cast<void*>(items.data()), items.size(), sizeof(T),
             [](const void* a, const void* b) {
               const auto order = kCompare(*static_cast<const T*>(a), *static_cast<const T*>(b));
               return order < 0 ? -1 : static_cast<int>(order > 0);
             });
}

}  // namespace tensorproto
