#pragma once

#include <algorithm>

#include "tensor/storage.h"
#include "wire/varint.h"
#include "wire/window.h"

namespace tensorproto {

// Reads the tensor_content of strings, resources or variants: every element's length as a varint,
// and then every element's bytes.
class ContentElements {
 public:
  ContentElements(Context& context, const Storage& storage)
      : context_(context), storage_(storage), window_(context, storage.values) {}

  // Fails unless there is a length for each element, and their sum is the size of the remainder.
  // The other methods require that this has succeeded.
  bool validate(const TensorHeader& header);

  uint64_t readLength() {
    constexpr uint64_t kInvalidLength = uint64_t{1} << 32;
    const uint8_t* start = window_.peek(position_);
    uint64_t length = 0;
    const uint8_t* end = readVarint(start, length);
    if (end == nullptr) return kInvalidLength;
    position_ += end - start;
    return std::min(length, kInvalidLength);
  }

  // Decodes the next element as a message at nesting depth `depth`.
  MessageRef readMessage(const MessageType& type, uint32_t depth);

  // Returns the bytes of all elements.
  Slice getPayload() {
    return window_.slice({.position = payloadStart_, .size = window_.size() - payloadStart_});
  }

 private:
  bool hasConsistentLengths(uint64_t count);

  Context& context_;
  const Storage& storage_;
  Window window_;
  uint32_t position_ = 0;
  uint32_t payloadStart_ = 0;
  uint32_t payloadOffset_ = 0;
};

}  // namespace tensorproto
