#pragma once

#include <cstdint>
#include <span>

#include "base/context.h"
#include "wire/window.h"

// A TFRecord file is a sequence of frames. A frame consists of the payload length in 8 bytes, the
// masked CRC-32C of those bytes, the payload, and the masked CRC-32C of the payload.
namespace tensorproto {

inline constexpr uint32_t kFrameHeaderSize = 12;
inline constexpr uint32_t kFrameFooterSize = 4;
inline constexpr uint32_t kFrameOverhead = kFrameHeaderSize + kFrameFooterSize;

// Whether the kFrameHeaderSize bytes at `header` have a matching CRC.
bool isValidFrameHeader(const uint8_t* header);

// Returns the first position from `start` that has a valid header. If there is none, returns the
// first position that has fewer than kFrameHeaderSize bytes after it.
uint32_t findFrame(Window& window, uint32_t start = 0);

// Writes a frame for each of the payloads that are concatenated in `records`.
void writeFrames(Window& records, std::span<const uint32_t> sizes, Output& output);

}  // namespace tensorproto
