#pragma once

#include <cstdint>

#include "message/message.h"

namespace tensorproto::api {

// Copies values of the flat form into an arena. A copy is resident and its maps are sorted, so
// encoding or printing it writes nothing to it.
class Copier {
 public:
  // `input` supplies the slices that are not resident.
  explicit Copier(Arena& arena, Input* input = nullptr) : arena_(arena), input_(input) {}

  MessageRef copyMessage(MessageRef source);
  // Copies a singular value or one element of `field`.
  Value copyValue(const Field& field, Value source);

  // An estimate of the bytes that the copies occupy.
  [[nodiscard]] uint64_t byteCount() const { return byteCount_; }

 private:
  void copyList(MessageRef source, const Field& field, MessageRef target);
  void copySlice(Slice source, uint8_t* target);

  Arena& arena_;
  Input* input_;
  uint64_t byteCount_ = 0;
};

}  // namespace tensorproto::api
