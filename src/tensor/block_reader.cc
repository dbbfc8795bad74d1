#include "tensor/block_reader.h"

#include <algorithm>
#include <cmath>

#include "tensor/lanes.h"

namespace tensorproto {
namespace {

template <typename From>
void widenToDoubles(const void* from, size_t count, double* to) {
  for (size_t i = 0; i < count; ++i) {
    to[i] = static_cast<double>(load<From>(static_cast<const From*>(from) + i));
  }
}

// Returns false if a magnitude is too large for float32 to hold every integer up to it.
bool convertToFloats(const void* integers, bool isSigned, float* __restrict to) {
  constexpr uint32_t kExactRange = 1U << 24;
  const uint32_t offset = isSigned ? kExactRange / 2 : 0;
  uint32_t allBits = 0;
  for (size_t i = 0; i < kBlockLength; ++i) {
    const auto value = load<int32_t>(static_cast<const int32_t*>(integers) + i);
    allBits |= static_cast<uint32_t>(value) + offset;
    to[i] = static_cast<float>(value);
  }
  return allBits < kExactRange;
}

}  // namespace

bool BlockReader::readBlock() {
  const uint32_t size = std::min(window_.size() - position_, kBlockLength * width_);
  if (size == 0) return false;
  stored_ = window_.view({.position = position_, .size = size});
  position_ += size;
  if (width_ < 4) expandLanes(stored_, width_, dtype_.isSigned(), lanes_.data());
  return true;
}

const uint8_t* BlockReader::getFloats() {
  if (width_ == 8 || dtype_.componentCount != 1 || stored_.size() != kBlockLength * width_) {
    return nullptr;
  }
  if (!isInteger()) return stored_.data();
  const void* from = width_ < 4 ? static_cast<const void*>(lanes_.data()) : stored_.data();
  return convertToFloats(from, dtype_.isSigned(), floats_.data())
             ? reinterpret_cast<const uint8_t*>(floats_.data())
             : nullptr;
}

std::span<double> BlockReader::getDoubles() {
  const size_t count = stored_.size() / width_;
  const void* from = width_ < 4 ? static_cast<const void*>(lanes_.data()) : stored_.data();
  const bool isSigned = dtype_.isSigned() || width_ < 4;
  const auto widenAll = width_ == 8 ? (!isInteger() ? widenToDoubles<double>
                                       : isSigned   ? widenToDoubles<int64_t>
                                                    : widenToDoubles<uint64_t>)
                                    : (!isInteger() ? widenToDoubles<float>
                                       : isSigned   ? widenToDoubles<int32_t>
                                                    : widenToDoubles<uint32_t>);
  widenAll(from, count, doubles_.data());
  if (dtype_.componentCount == 1) return {doubles_.data(), count};
  for (size_t i = 0; i < count / 2; ++i) {
    doubles_[i] = std::hypot(doubles_[2 * i], doubles_[(2 * i) + 1]);
  }
  return {doubles_.data(), count / 2};
}

}  // namespace tensorproto
