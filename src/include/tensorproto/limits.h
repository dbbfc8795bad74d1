#pragma once

#include <cstdint>

namespace tensorproto {

// Bounds on what one call accepts. Exceeding one is an error with the code kLimitExceeded.
struct Limits {
  // The nesting depth below the outermost message, at most 500. 100 is protobuf's own default.
  uint32_t maxDepth = 100;
  // The size of one encoded message or record.
  uint64_t maxMessageBytes = (uint64_t{1} << 31) - 1;
  // The size of one decoded tensor. A valid 20-byte TensorProto can decode to 2 GiB.
  uint64_t maxTensorBytes = uint64_t{1} << 31;
};

}  // namespace tensorproto
