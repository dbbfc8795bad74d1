#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/buffer.h"
#include "tensor/storage.h"

namespace tensorproto::diff {

// The stored elements of a resident tensor. A fill is not expanded: every index past the last
// stored element returns that element.
class Elements final : private Output {
 public:
  Elements(Context& context, MessageRef tensor, const TensorHeader& header)
      : context_(context), tensor_(tensor), header_(header), dtype_(*header.dtype) {}

  // Two tensors are decoded together, since a message that fills one tensor is compared with each
  // element of the other, and each such comparison must count toward the limit.
  static bool decode(Elements& a, Elements& b);

  [[nodiscard]] const TensorHeader& header() const { return header_; }
  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  // The result is sign-extended if the dtype is signed.
  [[nodiscard]] uint64_t integer(uint32_t index) const;
  // `component` is 1 for the imaginary component.
  [[nodiscard]] double real(uint32_t index, uint32_t component = 0) const;
  [[nodiscard]] std::string_view text(uint32_t index) const;
  [[nodiscard]] MessageRef message(uint32_t index) const;

  // Formats one element. For a string, the excerpt starts at byte offset `from`.
  [[nodiscard]] std::string formatElement(uint32_t index, size_t from) const;

 private:
  bool locateStorage();
  bool decodeLocated();
  [[nodiscard]] const Field& typedField() const { return getField(tensor_, dtype_.typedField); }
  [[nodiscard]] const char* getElementAddress(uint32_t index, size_t width) const {
    return bytes_.data() + (std::min(index, size_ - 1) * width);
  }

  void begin(uint64_t size) override { resultSize_ = size; }
  void write(Bytes bytes) override;
  void copyInput(Range /*range*/) override {}

  Context& context_;
  MessageRef tensor_;
  TensorHeader header_;
  const Dtype& dtype_;
  Storage storage_;
  uint32_t size_ = 0;
  uint64_t resultSize_ = 0;
  // The decoded elements: a view of either the stored values or `converted_`.
  std::string_view bytes_;
  Buffer converted_;
};

}  // namespace tensorproto::diff
