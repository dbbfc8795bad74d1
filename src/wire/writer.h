#pragma once

#include <cstdint>

#include "base/arena.h"
#include "base/io.h"
#include "base/slice.h"
#include "wire/varint.h"

namespace tensorproto {

// Writes a message backward, so that each payload size is known before its length prefix. The
// result is a linked list of slices, in which large payloads are referenced instead of copied.
class Writer {
 public:
  explicit Writer(Arena& arena, size_t firstBlockSize = 1024)
      : arena_(arena), blockSize_(firstBlockSize / 4) {}

  [[nodiscard]] uint64_t size() const { return sizeAtZero_ - reinterpret_cast<uintptr_t>(front_); }

  // Adds `size` uninitialized bytes to the front of the output, and returns their start.
  uint8_t* prepend(size_t size) {
    if (size > static_cast<size_t>(front_ - begin_)) [[unlikely]] {
      addBlock(size);
    }
    return front_ -= size;
  }

  void prependVarint(uint64_t value) {
    if (value < 0x80) [[likely]] {
      *prepend(1) = static_cast<uint8_t>(value);
    } else {
      prependLongVarint(value);
    }
  }

  // Prepends a tag and the varint value or size that follows it.
  void prependField(uint32_t tag, uint64_t value) {
    if ((tag | value) < 0x80) [[likely]] {
      store<uint16_t>(prepend(2), tag | value << 8);
    } else {
      prependLongField(tag, value);
    }
  }

  // Prepends an array of integers as a packed payload.
  template <typename Integer>
  void prependVarints(Bytes values);

  [[gnu::always_inline]] void prependSlice(const Slice& slice) {
    if (slice.isResident() && slice.size() <= 128) [[likely]] {
      copyBytes(prepend(slice.size()), slice.bytes());
    } else {
      prependLongSlice(slice);
    }
  }
  void prependLongSlice(const Slice& slice);

  void writeTo(Output& output);

  // Returns whether the output is a single block, which `join` need not copy.
  [[nodiscard]] bool isContiguous() const { return first_ == nullptr; }

  // Returns the output as contiguous bytes. Every written slice must be resident.
  Bytes join();

 private:
  struct Link {
    Slice slice;
    Link* next;
  };

  void prependLongVarint(uint64_t value);
  void prependLongField(uint32_t tag, uint64_t value);
  void addBlock(size_t requiredSize);
  void seal();
  void link(Slice slice);

  Arena& arena_;
  uint8_t* begin_ = nullptr;
  uint8_t* front_ = nullptr;
  uint8_t* end_ = nullptr;
  // Each block is four times the size of the previous one.
  size_t blockSize_;
  Link* first_ = nullptr;
  // The value that size() would return if `front_` were at address 0.
  uint64_t sizeAtZero_ = 0;
};

}  // namespace tensorproto
