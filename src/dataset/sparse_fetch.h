#pragma once

#include <cstdint>

#include "records/frame_cursor.h"

namespace tensorproto::dataset {

inline constexpr uint32_t kMinSkippedStringSize = 8 << 10;

// Fetches the deferred payload of `cursor`, an Example. It may skip the contents of BytesList
// values of at least kMinSkippedStringSize bytes, which the caller must then take from the input.
void fetchWithoutLongStrings(FrameCursor& cursor);

}  // namespace tensorproto::dataset
