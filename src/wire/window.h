#pragma once

#include <cstdint>

#include "base/bytes.h"
#include "base/context.h"
#include "base/slice.h"

namespace tensorproto {

// A small, padded sliding window over a byte range of any size. Skipped bytes are never fetched.
// Positions are relative to the start of the range. Moving the window invalidates pointers into it.
class Window {
 public:
  static constexpr uint32_t kCapacity = 32 << 10;
  // The size of a tag and the varint after it, rounded up.
  static constexpr uint32_t kLookahead = 16;

  Window(Context& context, Slice bytes);

  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] bool isResident() const { return resident_ != nullptr; }
  // Converts `position` to an offset in the caller's input, for error locations.
  [[nodiscard]] uint32_t getInputOffset(uint32_t position) const { return origin_ + position; }

  // Returns kLookahead bytes from `position`. Bytes past the end of the input are zero.
  const uint8_t* peek(uint32_t position) {
    if (position - start_ >= peekableSize_) [[unlikely]] {
      moveTo(position, kLookahead);
    }
    return buffer_ + (position - start_);
  }

  // Returns `range` as contiguous bytes.
  Bytes view(Range range) {
    if (range.position < start_ || range.end() > start_ + loadedSize_) [[unlikely]] {
      return viewAfterMoving(range);
    }
    return {buffer_ + (range.position - start_), range.size};
  }

  // Returns a zero-copy slice of `range`, which is valid until the call ends.
  Slice slice(Range range) {
    if (isResident()) return Slice(Bytes(resident_ + range.position, range.size));
    return {context_.arena, {.position = origin_ + range.position, .size = range.size}};
  }

  void copy(Range range, uint8_t* to);

 private:
  void moveTo(uint32_t position, uint32_t requiredSize);
  Bytes viewAfterMoving(Range range);
  void fetch(Range range, uint8_t* to);

  Context& context_;
  const uint8_t* resident_;
  uint32_t origin_;
  uint32_t size_;
  uint8_t* buffer_;
  uint32_t start_ = 0;
  uint32_t loadedSize_ = 0;
  uint32_t peekableSize_ = 0;
};

}  // namespace tensorproto
