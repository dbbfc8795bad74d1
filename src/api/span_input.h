#pragma once

#include "base/io.h"

namespace tensorproto::api {

// An Input over at most 4 GiB of memory.
class SpanInput final : public Input {
 public:
  explicit SpanInput(Bytes bytes = {}) : bytes_(bytes) {}

  [[nodiscard]] uint32_t size() const override { return bytes_.size(); }
  void read(Range range, uint8_t* to) override {
    copyBytes(to, bytes_.subspan(range.position, range.size));
  }

 private:
  Bytes bytes_;
};

}  // namespace tensorproto::api
