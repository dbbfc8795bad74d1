#include "tensor/content_elements.h"

#include <utility>

#include "message/decode.h"

namespace tensorproto {

bool ContentElements::validate(const TensorHeader& header) {
  return hasConsistentLengths(header.elementCount) ||
         failTensor(context_, *storage_.field,
                    {"the lengths of the elements of ", header.text(), " do not add up to its size",
                     header.dtype->family == Dtype::Family::kString
                         ? "; bytes such as an image's belong in string_val"
                         : ""});
}

MessageRef ContentElements::readMessage(const MessageType& type, uint32_t depth) {
  const Range range{.position = payloadStart_ + payloadOffset_,
                    .size = static_cast<uint32_t>(readLength())};
  payloadOffset_ += range.size;
  return decode(context_, type, window_.slice(range), {.depth = depth});
}

bool ContentElements::hasConsistentLengths(uint64_t count) {
  uint64_t totalLength = 0;
  for (uint64_t i = 0; i < count; ++i) {
    TRY(position_ < window_.size());
    totalLength += readLength();
    TRY(totalLength <= window_.size());
  }
  payloadStart_ = std::exchange(position_, 0);
  return payloadStart_ + totalLength == window_.size();
}

}  // namespace tensorproto
