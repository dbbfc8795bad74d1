#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/bytes.h"

namespace tensorproto::api {

// A contiguous first-in, first-out buffer.
class ByteQueue {
 public:
  [[nodiscard]] Bytes bytes() const { return Bytes(storage_).subspan(start_, end_ - start_); }
  [[nodiscard]] size_t size() const { return end_ - start_; }

  // Returns `size` writable bytes after the content. commit() adds the first of them to it.
  std::span<uint8_t> reserve(size_t size) {
    // Moving at most as many bytes as were consumed keeps the total time linear.
    if (start_ > 0 && start_ >= this->size()) {
      copyBytes(storage_.data(), bytes());
      end_ -= std::exchange(start_, 0);
    }
    if (storage_.size() < end_ + size) storage_.resize(end_ + size);
    return std::span(storage_).subspan(end_, size);
  }
  void commit(size_t size) { end_ += size; }
  void consume(size_t size) { start_ += size; }

 private:
  std::vector<uint8_t> storage_;
  size_t start_ = 0;
  size_t end_ = 0;
};

}  // namespace tensorproto::api
