#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "base/context.h"

namespace tensorproto {

// Iterates over the payloads of `context.input`, which is a sequence of complete frames whose
// checksums have been verified.
class FrameCursor {
 public:
  explicit FrameCursor(Context& context) : context_(context), inputSize_(context.input->size()) {}

  // Advances to the next record, or returns false at the end of the input.
  bool next() { return advance(UINT32_MAX); }
  // Like next(), but may only allocate a payload of over `maxFetchedSize` bytes. isDeferred() is
  // then true, and the caller must fetch() the bytes that it reads.
  bool advance(uint32_t maxFetchedSize);

  [[nodiscard]] bool isDeferred() const { return isDeferred_; }
  // Copies `part` of a deferred payload from the input.
  void fetch(Bytes part);

  // The bytes are valid until next() is called, and kPadding bytes after them are readable.
  [[nodiscard]] Bytes getPayload() const { return payload_; }
  // Returns the input position of a byte of the payload.
  [[nodiscard]] uint32_t getInputPosition(const uint8_t* byte) const {
    return bufferStart_ + (byte - data_);
  }

  // Sets the offset of the recorded error to the position of the current frame. Returns false.
  bool setErrorOffset() {
    context_.error.offset = frameStart_;
    return false;
  }

 private:
  const uint8_t* viewFrame(uint32_t size);
  uint8_t* allocateBuffer(uint32_t size);

  Context& context_;
  uint32_t inputSize_;
  Buffer buffer_;
  uint8_t* data_ = nullptr;
  uint32_t bufferStart_ = 0;
  uint32_t bufferEnd_ = 0;
  uint32_t frameStart_ = 0;
  uint32_t frameEnd_ = 0;
  Bytes payload_;
  bool isDeferred_ = false;
};

// Calls `visit(Bytes payload)` for each record. If that returns false, the recorded error gets the
// position of the frame as its offset, from which the caller finds the file and the record.
template <typename Visitor>
bool forEachRecord(Context& context, Visitor visit) {
  for (FrameCursor cursor(context); cursor.next();) {
    if (!visit(cursor.getPayload())) return cursor.setErrorOffset();
  }
  return true;
}

}  // namespace tensorproto
