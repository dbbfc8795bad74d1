// These definitions replace src/base/arena.cc and buffer.cc at link time, since their large blocks
// would hide an overflow from ASan.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/arena.h"
#include "base/buffer.h"

namespace tensorproto {
namespace {

// The padding after an allocation may be read, but a write would corrupt the next allocation.
constexpr uint8_t kCanaryByte = 0xa5;

}  // namespace

void* allocateOrFail(uint64_t size) { return ::operator new(size); }

// Each allocation has its own block: the list pointer, the size, the bytes and the padding.
uint8_t* Arena::allocateInNewBlock(uint64_t size) {
  last_ = new (allocateOrFail(sizeof(Block) + sizeof(size) + size + kPadding)) Block{last_};
  store(last_ + 1, size);
  uint8_t* bytes = reinterpret_cast<uint8_t*>(last_ + 1) + sizeof(size);
  std::memset(bytes + size, kCanaryByte, kPadding);
  return bytes;
}

void Arena::reset() {
  while (last_ != nullptr) {
    const auto size = load<uint64_t>(last_ + 1);
    const uint8_t* padding = reinterpret_cast<uint8_t*>(last_ + 1) + sizeof(size) + size;
    if (padding[0] != kCanaryByte || std::memcmp(padding, padding + 1, kPadding - 1) != 0) {
      std::fputs("ERROR: write past the end of an arena allocation\n", stderr);
      std::abort();
    }
    ::operator delete(std::exchange(last_, last_->previous));
  }
}

Arena::~Arena() { reset(); }

// Grows by exactly `extra` bytes while small, and then geometrically to avoid quadratic time.
void Buffer::grow(uint64_t extra) {
  const size_t used = size();
  if (onOverflow_ != nullptr && used > maxSize_) onOverflow_();
  const uint64_t capacity = used + std::max<uint64_t>(extra, used < 256 ? 0 : used);
  auto* begin = static_cast<char*>(allocateOrFail(capacity));
  copyBytes(begin, asBytes(text()));
  ::operator delete(std::exchange(begin_, begin));
  end_ = begin + used;
  limit_ = begin + capacity;
}

}  // namespace tensorproto
