#include "records/crc32c.h"

#include <algorithm>
#include <array>

#include "base/simd.h"

namespace tensorproto {
namespace {

// Entry [n][b] is the CRC state after byte b and n zero bytes.
using Tables = std::array<std::array<uint32_t, 256>, 16>;

// The tables are computed at run time, because as data they would add 16 kB to the module.
[[gnu::noinline]] Tables computeTables() {
  constexpr uint32_t kPolynomial = 0x82f63b78;
  Tables tables;
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t state = byte;
#pragma clang loop unroll(disable)
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) state = (state >> 1) ^ ((state & 1) * kPolynomial);
      table[byte] = state;
    }
  }
  return tables;
}

// Only the first four lookups depend on `state`, so a longer step has more parallel work.
template <size_t kSize>
[[gnu::always_inline]] inline uint32_t updateByStep(const Tables& tables, uint32_t state,
                                                    const uint8_t* bytes) {
  const uint32_t first = load<uint32_t>(bytes) ^ state;
  state = 0;
  for (size_t i = 4; i < kSize; ++i) state ^= tables[kSize - 1 - i][bytes[i]];
  for (size_t i = 0; i < 4; ++i) state ^= tables[kSize - 1 - i][(first >> (8 * i)) & 0xff];
  return state;
}

uint32_t updateByTables(uint32_t state, Bytes bytes) {
  static const Tables tables = computeTables();
  for (; bytes.size() >= 16; bytes = bytes.subspan(16)) {
    state = updateByStep<16>(tables, state, bytes.data());
  }
#pragma clang loop unroll(disable)
  for (; bytes.size() >= 4; bytes = bytes.subspan(4)) {
    state = updateByStep<4>(tables, state, bytes.data());
  }
  for (const uint8_t byte : bytes) state = (state >> 8) ^ tables[0][(state ^ byte) & 0xff];
  return state;
}

// WebAssembly has neither a CRC instruction nor a carry-less multiply. But the polynomial divides
// x^64 + x^45 + x^24 + x^21 + x^19 + x^18 + x^16 + x^12 + x^10 + x^2, and so also that with x^8 for
// x. A byte can therefore be eliminated, and added to nine later ones, with no change to the
// checksum. That takes only shuffles and XORs, and leaves the last 64 bytes.
constexpr size_t kVectorSize = 16;
constexpr size_t kFoldSize = 64;

// The last kFoldSize eliminated bytes.
struct FoldState {
  v128_t first;
  v128_t second;
  v128_t third;
  v128_t fourth;
};

template <int kOffset>
[[gnu::always_inline]] inline v128_t shiftBytes(v128_t low, v128_t high) {
  return wasm_i8x16_shuffle(low, high, kOffset, kOffset + 1, kOffset + 2, kOffset + 3, kOffset + 4,
                            kOffset + 5, kOffset + 6, kOffset + 7, kOffset + 8, kOffset + 9,
                            kOffset + 10, kOffset + 11, kOffset + 12, kOffset + 13, kOffset + 14,
                            kOffset + 15);
}

// Adds the vectors that start at each of `kOffsets` in the concatenation of `low` and `high`.
template <int... kOffsets>
[[gnu::always_inline]] inline v128_t addShifted(v128_t sum, v128_t low, v128_t high) {
  ((sum = wasm_v128_xor(sum, shiftBytes<kOffsets>(low, high))), ...);
  return sum;
}

// Returns the vector at `next`, plus the terms that come from the first three vectors of a
// FoldState.
[[gnu::always_inline]] inline v128_t addOlderTerms(const uint8_t* next, v128_t first, v128_t second,
                                                   v128_t third) {
  const v128_t sum = addShifted<2, 10, 12>(wasm_v128_load(next), first, second);
  return addShifted<2, 3, 5, 8>(wasm_v128_xor(sum, second), second, third);
}

[[gnu::always_inline]] inline void pushVector(FoldState& state, v128_t vector) {
  state = {.first = state.second, .second = state.third, .third = state.fourth, .fourth = vector};
}

// The size of `bytes` is a multiple of kVectorSize, and exceeds kFoldSize.
[[gnu::noinline]] uint32_t updateByByteFolding(uint32_t crcState, Bytes bytes) {
  const v128_t zero = wasm_i32x4_splat(0);
  const v128_t initial = wasm_i32x4_make(static_cast<int32_t>(crcState), 0, 0, 0);
  FoldState state{.first = zero,
                  .second = zero,
                  .third = zero,
                  .fourth = wasm_v128_xor(wasm_v128_load(bytes.data()), initial)};
  const uint8_t* const rest = &bytes[bytes.size() - kFoldSize];
  // Computing this a step ahead keeps the compiler from chaining all nine XORs after the last
  // vector.
  v128_t older = wasm_v128_load(&bytes[kVectorSize]);
#pragma clang loop unroll(disable)
  for (const uint8_t* next = &bytes[2 * kVectorSize]; next <= rest; next += kVectorSize) {
    pushVector(state, addShifted<13>(older, state.third, state.fourth));
    older = addOlderTerms(next, state.first, state.second, state.third);
  }
  std::array<uint8_t, kFoldSize> remainder;
  for (size_t i = 0; i < kFoldSize; i += kVectorSize) {
    older = addOlderTerms(rest + i, state.first, state.second, state.third);
    wasm_v128_store(&remainder[i], addShifted<13>(older, state.third, state.fourth));
    pushVector(state, zero);
  }
  return updateByTables(0, remainder);
}

uint32_t updateShort(uint32_t state, Bytes bytes) {
  const size_t foldedSize = bytes.size() < 2 * kFoldSize ? 0 : bytes.size() & ~(kVectorSize - 1);
  if (foldedSize > 0) state = updateByByteFolding(state, bytes.first(foldedSize));
  return updateByTables(state, bytes.subspan(foldedSize));
}

// The polynomial also divides x^209 + x^144 + x^54 + x^39 + x^14 + 1, with x^32 for x. Eliminating
// words through memory has fewer terms and so is twice as fast, but leaves the last 209 words.
constexpr size_t kWordFoldSize = 4 * 209;
constexpr std::array<size_t, 5> kWordTaps = {144, 54, 39, 14, 0};
constexpr size_t kMinWordFoldedSize = 2048;

// Adds the terms of the eliminated words to `sum`, the vector kWordFoldSize after `eliminated`.
v128_t addEliminatedWords(v128_t sum, const uint8_t* eliminated) {
  for (const size_t tap : kWordTaps)
    sum = wasm_v128_xor(sum, wasm_v128_load(eliminated + (4 * tap)));
  return sum;
}

[[gnu::noinline]] uint32_t updateByWordFolding(uint32_t state, Bytes bytes) {
  std::array<uint8_t, kWordFoldSize + Window::kCapacity + (2 * kVectorSize)> eliminated;
  std::memset(eliminated.data(), 0, kWordFoldSize);
  // At this position, `state` is added to the first 4 input bytes only.
  store(eliminated.data(), state);
  const size_t folded = (bytes.size() - kWordFoldSize) / kVectorSize * kVectorSize;
  for (size_t i = 0; i < folded; i += kVectorSize) {
    wasm_v128_store(&eliminated[kWordFoldSize + i],
                    addEliminatedWords(wasm_v128_load(&bytes[i]), &eliminated[i]));
  }

  const Bytes rest = bytes.subspan(folded);
  std::array<uint8_t, kWordFoldSize + (2 * kVectorSize)> remainder{};
  copyBytes(remainder.data(), rest);
  std::memset(&eliminated[kWordFoldSize + folded], 0, kWordFoldSize);
  for (size_t i = 0; i < kWordFoldSize; i += kVectorSize) {
    wasm_v128_store(&remainder[i],
                    addEliminatedWords(wasm_v128_load(&remainder[i]), &eliminated[folded + i]));
  }
  return updateShort(0, {remainder.data(), rest.size()});
}

}  // namespace

uint32_t extendCrc(uint32_t crc, Bytes bytes) {
  uint32_t state = ~crc;
  while (bytes.size() >= kMinWordFoldedSize) {
    const size_t size = std::min<size_t>(bytes.size(), Window::kCapacity);
    state = updateByWordFolding(state, bytes.first(size));
    bytes = bytes.subspan(size);
  }
  return ~updateShort(state, bytes);
}

uint32_t extendCrc(uint32_t crc, Window& window, Range range) {
  for (Range chunk{.position = range.position}; chunk.end() < range.end();) {
    chunk = {.position = chunk.end(),
             .size = std::min(range.end() - chunk.end(), Window::kCapacity)};
    crc = extendCrc(crc, window.view(chunk));
  }
  return crc;
}

}  // namespace tensorproto
