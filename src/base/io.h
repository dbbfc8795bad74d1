#pragma once

#include <cstdint>

#include "base/bytes.h"
#include "base/slice.h"

namespace tensorproto {

// The caller's input bytes, which are read one window at a time.
class Input {
 public:
  virtual ~Input() = default;
  [[nodiscard]] virtual uint32_t size() const = 0;
  virtual void read(Range range, uint8_t* to) = 0;
};

// The caller's output buffer, which is written sequentially.
class Output {
 public:
  virtual ~Output() = default;
  // Must be called before any write. Bytes that are never written are zero.
  virtual void begin(uint64_t size) = 0;
  virtual void write(Bytes bytes) = 0;
  virtual void copyInput(Range range) = 0;

  void write(Slice slice) { slice.isResident() ? write(slice.bytes()) : copyInput(slice.range()); }
};

}  // namespace tensorproto
