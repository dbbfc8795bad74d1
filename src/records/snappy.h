#pragma once

#include <cstdint>
#include <optional>

#include "wire/window.h"

// TensorFlow's SNAPPY compression is a sequence of blocks. Each block is a 4-byte big-endian size,
// followed by that many bytes of raw Snappy data. The caller decompresses the data with a library.
namespace tensorproto {

inline constexpr uint32_t kSnappyPrefixSize = 4;

// Returns the size of the block that starts at position 0, including its prefix. A result above
// `window.size()` may be only a lower bound: supply that many bytes and call again. Fails if the
// compressed and decompressed sizes are inconsistent, or exceed `limits.maxMessageBytes`.
std::optional<uint64_t> readSnappyBlockSize(Context& context, Window& window);

// Validates every element of the raw Snappy data in `range`, and returns its decompressed size,
// which is below 22 times `range.size`. Returns nothing for invalid data, and records no error.
std::optional<uint32_t> validateSnappyData(Window& window, Range range);

// Whether the first bytes of a file are the start of a Snappy block that holds a record header.
bool startsWithSnappyRecords(Window& window);

}  // namespace tensorproto
