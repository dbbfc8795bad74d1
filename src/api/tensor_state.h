#pragma once

#include <memory>
#include <vector>

#include "api/message_state.h"
#include "tensor/header.h"
#include "tensorproto/tensor.h"

namespace tensorproto::api {

// The storage of a Tensor.
struct TensorState {
  static const TensorState& get(const Tensor& tensor) { return *tensor.state_; }

  explicit TensorState(const TensorHeader& header)
      : dtype(*header.dtype),
        shape(std::from_range, header.shape),
        elementCount(header.elementCount) {}

  [[nodiscard]] TensorHeader header() const { return {&dtype, shape, elementCount}; }

  const Dtype& dtype;
  std::vector<int64_t> shape;
  uint64_t elementCount;
  // The numbers; or, for strings, elementCount + 1 offsets of 32 bits and then the bytes.
  Bytes data;
  // The owner of `data`.
  std::shared_ptr<void> memory;
  // The elements of a resource or variant tensor.
  std::vector<Message> messages;
};

// Allocates and fills the `data` of a TensorState.
class TensorOutput final : public Output {
 public:
  // `input` supplies the slices that are not resident.
  explicit TensorOutput(TensorState& state, Input* input = nullptr)
      : state_(state), input_(input) {}

  void begin(uint64_t size) override;
  void write(Bytes bytes) override { copyBytes(advance(bytes.size()), bytes); }
  void copyInput(Range range) override { input_->read(range, advance(range.size)); }

 private:
  uint8_t* advance(size_t size) { return std::exchange(position_, position_ + size); }

  TensorState& state_;
  Input* input_;
  uint8_t* position_ = nullptr;
};

const MessageType& getTensorProtoType();

// Decodes the values of a TensorProto that has the built-in type.
Result<Tensor> decodeTensorProto(Context& context, MessageRef proto);

}  // namespace tensorproto::api
