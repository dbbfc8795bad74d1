#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tensorproto::test::fuzz {

// A bytewise reference CRC-32C, masked as TensorFlow stores it. It shares no code with the core.
inline uint32_t computeReferenceChecksum(std::string_view bytes) {
  static constexpr auto kTable = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t state = byte;
      for (int bit = 0; bit < 8; ++bit) state = (state >> 1) ^ (state % 2 == 1 ? 0x82f63b78 : 0);
      table[byte] = state;
    }
    return table;
  }();
  uint32_t state = UINT32_MAX;
  for (const uint8_t byte : bytes) state = (state >> 8) ^ kTable[(state ^ byte) & 0xff];
  return ((~state >> 15) | (~state << 17)) + 0xa282ead8;
}

}  // namespace tensorproto::test::fuzz
