#pragma once

#include <span>

#include "bindings/session.h"

namespace tensorproto::bindings {

// Returns bulk results without JSON. Each column is a contiguous range of numbers or bytes, such as
// a std::vector. JavaScript reads them with readColumns().
template <typename... Columns>
Address createColumnsResult(const Columns&... columns) {
  Arena& arena = session.context.arena;
  const std::span slices = arena.makeArray<Slice>(sizeof...(columns));
  size_t index = 0;
  for (const std::span<const std::byte> bytes :
       {std::span<const std::byte>(std::as_bytes(std::span(columns)))...}) {
    slices[index++] =
        Slice(arena.copy({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
  }
  return toAddress(slices.data());
}

}  // namespace tensorproto::bindings
