#pragma once

#include <cstdint>

#include "base/arena.h"
#include "base/bytes.h"

namespace tensorproto {

// A range of the caller's input.
struct Range {
  uint32_t position = 0;
  uint32_t size = 0;

  [[nodiscard]] uint32_t end() const { return position + size; }
};

// A byte range that is either resident in this module's memory or refers to the caller's input.
// Tensor data uses the second form, so it is never copied into WebAssembly memory.
class Slice {
 public:
  // The sentinel value of `size_` for a non-resident slice.
  static constexpr uint32_t kInInput = UINT32_MAX;

  Slice() = default;
  explicit Slice(Bytes bytes) : pointer_(bytes.data()), size_(bytes.size()) {}
  explicit Slice(std::string_view text) : Slice(asBytes(text)) {}
  Slice(Arena& arena, Range range) : pointer_(&(arena.make<Range>() = range)), size_(kInInput) {}

  [[nodiscard]] bool isResident() const { return size_ != kInInput; }
  [[nodiscard]] uint32_t size() const { return isResident() ? size_ : range().size; }

  // `bytes` and `text` require a resident slice.
  [[nodiscard]] Bytes bytes() const { return {static_cast<const uint8_t*>(pointer_), size_}; }
  [[nodiscard]] std::string_view text() const { return asText(bytes()); }
  // Requires a non-resident slice.
  [[nodiscard]] Range range() const { return *static_cast<const Range*>(pointer_); }

 private:
  const void* pointer_;
  uint32_t size_;
};

}  // namespace tensorproto
