#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"

namespace tensorproto {

using Chars [[gnu::vector_size(16)]] = char;

// The put functions write into a Buffer's reserved capacity and return the new end. They may write
// kPadding bytes regardless of the size, since a mispredicted branch on the size costs more.

[[gnu::always_inline]] inline char* put(char* to, std::string_view literal) {
  std::memcpy(to, literal.data(), literal.size());
  return to + literal.size();
}

[[gnu::always_inline]] inline char* putBool(char* to, bool value) {
  return value ? put(to, "true") : put(to, "false");
}

[[gnu::always_inline]] inline char* putSpaces(char* to, size_t count) {
  store(to, Chars{} + ' ');
  store(to + 16, Chars{} + ' ');
  if (count > kPadding) std::memset(to, ' ', count);
  return to + count;
}

// `name` must be allocated in an arena, as schema names are, because the loads read past its end.
[[gnu::always_inline]] inline char* putName(char* to, std::string_view name) {
  const char* from = name.data();
  store(to, load<Chars>(from));
  store(to + 16, load<Chars>(from + 16));
  if (name.size() > kPadding) std::memcpy(to, from, name.size());
  return to + name.size();
}

// A growable byte buffer. Unlike std::string, it allows writes to its capacity before they are
// committed to its size.
class Buffer {
 public:
  Buffer() = default;
  // `onOverflow` is called before the size exceeds `maxSize` by more than a small margin, and must
  // not return.
  Buffer(uint32_t maxSize, void (*onOverflow)()) : maxSize_(maxSize), onOverflow_(onOverflow) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { ::operator delete(begin_); }

  // Reserves `size` + kPadding bytes and returns their start. `advanceTo` commits the written
  // bytes.
  char* reserve(uint64_t size) {
    if (size + kPadding > static_cast<size_t>(limit_ - end_)) [[unlikely]] {
      grow(size + kPadding);
    }
    return end_;
  }
  void advanceTo(char* end) { end_ = end; }

  void append(std::string_view text) {
    copyBytes(reserve(text.size()), asBytes(text));
    end_ += text.size();
  }
  void append(char c) {
    *reserve(1) = c;
    ++end_;
  }
  void appendSpaces(size_t count) { end_ = putSpaces(reserve(count), count); }

  void truncate(size_t size) { end_ = begin_ + size; }
  [[nodiscard]] size_t size() const { return end_ - begin_; }
  [[nodiscard]] std::string_view text() const { return {begin_, size()}; }

 private:
  void grow(uint64_t extra);

  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
  uint32_t maxSize_ = UINT32_MAX;
  void (*onOverflow_)() = nullptr;
};

}  // namespace tensorproto
