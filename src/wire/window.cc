#include "wire/window.h"

#include <algorithm>
#include <cstring>

namespace tensorproto {

Window::Window(Context& context, Slice bytes)
    : context_(context),
      resident_(bytes.isResident() ? bytes.bytes().data() : nullptr),
      origin_(bytes.isResident() ? 0 : bytes.range().position),
      size_(bytes.size()),
      buffer_(context.arena.allocate(std::min(size_, kCapacity) + kPadding)) {}

void Window::fetch(Range range, uint8_t* to) {
  if (range.size == 0) return;
  if (isResident()) {
    copyBytes(to, {resident_ + range.position, range.size});
  } else {
    context_.input->read({.position = origin_ + range.position, .size = range.size}, to);
  }
}

void Window::moveTo(uint32_t position, uint32_t requiredSize) {
  // Sequential reads double the fetch size. A seek resets it, since another seek is likely to
  // follow.
  constexpr uint32_t kMinFetchSize = 4096;
  const bool isSequential = position >= start_ && position <= start_ + loadedSize_;
  const uint32_t fetchSize =
      std::max({requiredSize, kMinFetchSize, isSequential ? 2 * loadedSize_ : 0});
  start_ = position;
  loadedSize_ = std::min({fetchSize, kCapacity, size_ - position});
  fetch({.position = start_, .size = loadedSize_}, buffer_);
  std::memset(buffer_ + loadedSize_, 0, kLookahead);
  peekableSize_ = start_ + loadedSize_ == size_ ? loadedSize_ + 1 : loadedSize_ - kLookahead;
}

Bytes Window::viewAfterMoving(Range range) {
  if (range.size <= kCapacity) {
    moveTo(range.position, range.size);
    return {buffer_, range.size};
  }
  uint8_t* contiguous = context_.arena.allocate(uint64_t{range.size} + kPadding);
  fetch(range, contiguous);
  return {contiguous, range.size};
}

void Window::copy(Range range, uint8_t* to) {
  range.size <= kCapacity / 8 ? copyBytes(to, view(range)) : fetch(range, to);
}

}  // namespace tensorproto
