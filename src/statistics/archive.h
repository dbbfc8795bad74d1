#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "base/buffer.h"
#include "base/bytes.h"

namespace tensorproto::statistics {

// JavaScript numbers represent every count up to this one.
inline constexpr uint64_t kMaxCount = uint64_t{1} << 53;

// Writes or reads the serialized form of statistics, so that each class lists its members once.
// Numbers are little-endian, and a list starts with its 64-bit length.
class Archive {
 public:
  explicit Archive(Buffer& out) : out_(&out) {}
  explicit Archive(Bytes input) : input_(input) {}

  // `T` must have no padding, and every bit pattern must be a valid `T`.
  template <typename T>
    requires std::is_trivially_copyable_v<T>
  void transfer(T& value) {
    transferBytes(&value, sizeof(T));
  }

  template <typename T>
  void transfer(std::vector<T>& list) {
    list.resize(transferLength(list.size(), sizeof(T)));
    transferBytes(list.data(), list.size() * sizeof(T));
  }

  void transfer(std::string& text);

  // Returns the length of a list, which is 0 if its elements would exceed the input.
  size_t transferLength(uint64_t length, size_t minElementSize);

  // Marks the input as invalid unless `condition` holds.
  void require(bool condition) { isValid_ &= condition; }

  [[nodiscard]] bool isReading() const { return out_ == nullptr; }
  [[nodiscard]] bool isValid() const { return isValid_; }
  [[nodiscard]] bool isAtEnd() const { return input_.empty(); }

 private:
  void transferBytes(void* data, size_t size);

  Buffer* out_ = nullptr;
  Bytes input_;
  bool isValid_ = true;
};

}  // namespace tensorproto::statistics
