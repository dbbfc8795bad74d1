#include "records/frame_cursor.h"

#include <algorithm>

#include "records/frame.h"

namespace tensorproto {

// Returns `size` bytes, followed by padding, for the input from the start of the current frame.
uint8_t* FrameCursor::allocateBuffer(uint32_t size) {
  data_ = reinterpret_cast<uint8_t*>(buffer_.reserve(size));
  std::memset(data_ + size, 0, kPadding);
  bufferStart_ = frameStart_;
  return data_;
}

// Returns the first `size` bytes of the current frame.
const uint8_t* FrameCursor::viewFrame(uint32_t size) {
  if (frameStart_ + size > bufferEnd_) [[unlikely]] {
    constexpr uint32_t kMinFetchSize = 32 << 10;
    // The record after a deferred one is likely to be deferred too.
    const uint32_t minFetchSize = isDeferred_ ? 0 : kMinFetchSize;
    // Including the next header saves a fetch for each large record.
    const uint32_t fetchSize =
        std::min(std::max(size + kFrameHeaderSize, minFetchSize), inputSize_ - frameStart_);
    context_.input->read({.position = frameStart_, .size = fetchSize}, allocateBuffer(fetchSize));
    bufferEnd_ = frameStart_ + fetchSize;
  }
  return data_ + (frameStart_ - bufferStart_);
}

bool FrameCursor::advance(uint32_t maxFetchedSize) {
  if (frameEnd_ == inputSize_) return false;
  frameStart_ = frameEnd_;
  const auto length = load<uint32_t>(viewFrame(kFrameHeaderSize));
  // The length is read again, and the caller may have modified its buffer since the verification.
  const uint32_t size = std::min(length, inputSize_ - frameStart_ - kFrameOverhead);
  frameEnd_ = frameStart_ + size + kFrameOverhead;
  if (inputSize_ - frameEnd_ < kFrameOverhead) frameEnd_ = inputSize_;
  const uint32_t frameSize = size + kFrameOverhead;
  isDeferred_ = size > maxFetchedSize && frameStart_ + frameSize > bufferEnd_;
  payload_ = {(isDeferred_ ? allocateBuffer(frameSize) : viewFrame(frameSize)) + kFrameHeaderSize,
              size};
  return true;
}

void FrameCursor::fetch(Bytes part) {
  const Range range{.position = getInputPosition(part.data()),
                    .size = static_cast<uint32_t>(part.size())};
  context_.input->read(range, data_ + (part.data() - data_));
}

}  // namespace tensorproto
