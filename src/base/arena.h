#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/bytes.h"

namespace tensorproto {

// Never returns null: a failed allocation calls the new-handler, which does not return. `size` has
// 64 bits so that the caller's arithmetic cannot overflow in a 32-bit module.
void* allocateOrFail(uint64_t size);

// A bump allocator whose allocations are all freed at once. Addresses are stable and 8-byte
// aligned, and kPadding bytes past the end of any allocation are readable.
class Arena {
 public:
  explicit Arena(size_t firstBlockSize = 4096) : firstBlockSize_(firstBlockSize) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  uint8_t* allocate(uint64_t size) {
    size = (size + 7) & ~uint64_t{7};
    if (size >= static_cast<size_t>(end_ - top_)) [[unlikely]] {
      return allocateInNewBlock(size);
    }
    uint8_t* result = top_;
    top_ += size;
    return result;
  }

  template <typename T>
  std::span<T> makeArray(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    auto* items = reinterpret_cast<T*>(allocate(uint64_t{count} * sizeof(T)));
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <typename T>
  T& make() {
    return makeArray<T>(1)[0];
  }

  std::string_view copy(std::string_view text) {
    uint8_t* data = allocate(text.size());
    copyBytes(data, asBytes(text));
    return asText({data, text.size()});
  }

  // Frees every block except the first, which the next call reuses.
  void reset();

 private:
  struct alignas(8) Block {
    Block* previous;
  };

  uint8_t* allocateInNewBlock(uint64_t size);
  uint8_t* addBlock(uint64_t size);

  size_t firstBlockSize_;
  size_t blockSize_ = 0;
  Block* last_ = nullptr;
  uint8_t* top_ = nullptr;
  uint8_t* end_ = nullptr;
};

}  // namespace tensorproto
