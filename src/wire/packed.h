#pragma once

#include <cstdint>

#include "wire/reader.h"
#include "wire/varint_kernels.h"

namespace tensorproto {

// Decodes a packed varint payload of any length, one chunk at a time.
class PackedVarints {
 public:
  // The maximum number of values in a chunk.
  static constexpr uint32_t kChunkSize = Window::kCapacity;

  PackedVarints(Reader& reader, Range range) : reader_(reader), remaining_(range) {}

  [[nodiscard]] bool done() const { return remaining_.size == 0; }

  // Returns the number of remaining values, without validating them.
  [[nodiscard]] uint32_t count() const;

  // Decodes the next chunk into values of `width` bytes: 4, 8, or 1 for bools. `out` must have
  // capacity for a chunk or for count() values, plus kVarintOutputSlack bytes. Returns the number
  // of values written, or 0 on failure.
  uint32_t next(uint8_t* out, size_t width);

 private:
  Reader& reader_;
  Range remaining_;
};

}  // namespace tensorproto
