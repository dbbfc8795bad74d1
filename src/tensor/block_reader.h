#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "tensor/dtype.h"
#include "wire/window.h"

namespace tensorproto {

// A block of doubles stays in the L1 cache for all passes over it.
inline constexpr uint32_t kBlockLength = 1024;
// Each pass reads this many values at a time, so a block has capacity for padding.
inline constexpr uint32_t kBlockStride = 8;

using DoublePair [[gnu::vector_size(16)]] = double;

// Reads numbers, in the layout that decodeNumbers writes, one block at a time.
class BlockReader {
 public:
  // NOLINTNEXTLINE(*-member-init): a block is initialized when it is read.
  BlockReader(Context& context, const Dtype& dtype, Slice numbers)
      : dtype_(dtype),
        width_(dtype.family == Dtype::Family::kSmallFloat ? sizeof(float) : dtype.width()),
        window_(context, numbers) {}

  // Advances to the next block. Returns false at the end.
  bool readBlock();

  [[nodiscard]] Bytes stored() const { return stored_; }

  // Returns a full block as float32. Returns null for a partial block, or an inexact conversion.
  const uint8_t* getFloats();

  // A complex number gives its magnitude. The result may be modified, and has kBlockStride spare
  // elements after it.
  std::span<double> getDoubles();

 private:
  [[nodiscard]] bool isInteger() const { return dtype_.family <= Dtype::Family::kUnsigned; }

  const Dtype& dtype_;
  uint32_t width_;
  Window window_;
  uint32_t position_ = 0;
  Bytes stored_;
  std::array<uint32_t, kBlockLength + kBlockStride> lanes_;
  std::array<float, kBlockLength> floats_;
  std::array<double, kBlockLength + kBlockStride> doubles_;
};

}  // namespace tensorproto
