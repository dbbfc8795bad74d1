#pragma once

#include <bit>
#include <cstdint>

#include "base/bytes.h"
#include "wire/window.h"

// CRC-32C (Castagnoli), the checksum of records, index blocks and variables.
namespace tensorproto {

// Returns `crc` extended with `bytes`, unmasked. The CRC of empty input is 0.
uint32_t extendCrc(uint32_t crc, Bytes bytes);
uint32_t extendCrc(uint32_t crc, Window& window, Range range);

template <std::integral T>
uint32_t extendCrc(uint32_t crc, T number) {
  return extendCrc(crc, {reinterpret_cast<const uint8_t*>(&number), sizeof(T)});
}

// Returns `crc` in the masked form that TensorFlow stores.
constexpr uint32_t maskCrc(uint32_t crc) { return std::rotr(crc, 15) + 0xa282ead8; }

}  // namespace tensorproto
