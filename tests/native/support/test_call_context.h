#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"

namespace tensorproto::test {

// A test double for the JavaScript host during one call. The input is allocated with its exact
// size, so that ASan detects any read past the end. It throws if the core violates the contract of
// base/io.h.
class TestCallContext final : Input, public Output {
 public:
  explicit TestCallContext(std::string_view input = {}) : input_(input.begin(), input.end()) {
    context.input = this;
  }

  Bytes resident() const { return input_; }
  // Returns a non-resident slice, as for bytes from JavaScript.
  Slice external() { return {context.arena, {.position = 0, .size = size()}}; }
  // Returns the input followed by the zero padding that lexers require.
  std::string_view padded() {
    if (padded_.empty()) {
      padded_.resize(size() + kPadding);
      std::ranges::copy(input_, padded_.data());
    }
    return asText(Bytes(padded_).first(size()));
  }

  Bytes viewInput(Range range) const {
    if (uint64_t{range.position} + range.size > size())
      throw std::out_of_range("range exceeds the input size");
    return resident().subspan(range.position, range.size);
  }

  bool isOutputFull() const { return output_.size() == declaredSize_; }
  std::string output() const { return output_ + std::string(declaredSize_ - output_.size(), 0); }

  Context context;

 private:
  uint32_t size() const override { return input_.size(); }
  void read(Range range, uint8_t* to) override { std::ranges::copy(viewInput(range), to); }
  void begin(uint64_t size) override {
    declaredSize_ = size;
    output_.clear();
  }
  void write(Bytes bytes) override {
    output_ += asText(bytes);
    if (output_.size() > declaredSize_)
      throw std::out_of_range("output exceeds the size passed to begin()");
  }
  void copyInput(Range range) override { write(viewInput(range)); }

  std::vector<uint8_t> input_;
  std::vector<uint8_t> padded_;
  std::string output_;
  uint64_t declaredSize_ = 0;
};

}  // namespace tensorproto::test
