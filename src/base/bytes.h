#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace tensorproto {

static_assert(std::endian::native == std::endian::little, "a little-endian target is required");

using Bytes = std::span<const uint8_t>;

// Scanners load full SIMD vectors, so their input buffers have this many bytes of trailing padding.
inline constexpr size_t kPadding = 32;

inline std::string_view asText(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes asBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

template <typename T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
void store(void* to, T value) {
  std::memcpy(to, &value, sizeof(T));
}

// In WebAssembly, a variable-size memcpy calls into the engine, which is slower than a short loop.
inline void copyBytes(void* destination, Bytes from) {
  auto* to = static_cast<uint8_t*>(destination);
  const size_t size = from.size();
#ifdef __wasm__
  constexpr size_t kMaxInlineCopy = 128;
#else
  constexpr size_t kMaxInlineCopy = 0;
#endif
  if (size > kMaxInlineCopy) {
    std::memcpy(to, from.data(), size);
  } else if (size >= 8) {
#pragma clang loop unroll(disable) vectorize(disable)
    for (size_t i = 0; i + 8 < size; i += 8) store(to + i, load<uint64_t>(&from[i]));
    store(to + size - 8, load<uint64_t>(&from[size - 8]));
  } else if (size >= 4) {
    store(to, load<uint32_t>(from.data()));
    store(to + size - 4, load<uint32_t>(&from[size - 4]));
  } else if (size > 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
}

// Packs up to 8 bytes into an integer. Strings of the same `size` are equal if and only if their
// results are equal.
inline uint64_t loadShort(const char* text, size_t size) {
  if (size >= 4) return load<uint32_t>(text) | uint64_t{load<uint32_t>(text + size - 4)} << 32;
  if (size == 0) return 0;
  return load<uint8_t>(text) | load<uint8_t>(text + (size / 2)) << 8 |
         load<uint8_t>(text + size - 1) << 16;
}

// Compares one 64-bit word at a time, since libc's memcmp is a byte loop in WebAssembly.
inline bool isEqualText(std::string_view a, std::string_view b) {
  const size_t size = a.size();
  if (size != b.size()) return false;
  if (size <= 8) return loadShort(a.data(), size) == loadShort(b.data(), size);
  for (size_t i = 0; i + 8 < size; i += 8) {
    if (load<uint64_t>(&a[i]) != load<uint64_t>(&b[i])) return false;
  }
  return load<uint64_t>(&a[size - 8]) == load<uint64_t>(&b[size - 8]);
}

inline uint32_t hashText(std::string_view text) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  const size_t size = text.size();
  uint64_t hash = size;
  for (size_t i = 0; i + 8 < size; i += 8) {
    hash = std::rotl((hash ^ load<uint64_t>(&text[i])) * kMultiplier, 29);
  }
  hash ^= size <= 8 ? loadShort(text.data(), size) : load<uint64_t>(&text[size - 8]);
  hash *= kMultiplier;
  return ((hash ^ (hash >> 32)) * kMultiplier) >> 32;
}

}  // namespace tensorproto
