#include "base/arena.h"

#include <algorithm>
#include <limits>
#include <new>

namespace tensorproto {

void* allocateOrFail(uint64_t size) {
  return ::operator new(std::min<uint64_t>(size, std::numeric_limits<size_t>::max()));
}

Arena::~Arena() {
  reset();
  ::operator delete(last_);
}

void Arena::reset() {
  if (last_ == nullptr) return;
  while (Block* previous = last_->previous) {
    ::operator delete(last_);
    last_ = previous;
  }
  blockSize_ = firstBlockSize_;
  top_ = reinterpret_cast<uint8_t*>(last_ + 1);
  end_ = top_ + blockSize_;
}

uint8_t* Arena::addBlock(uint64_t size) {
  last_ = new (allocateOrFail(sizeof(Block) + size + kPadding)) Block{last_};
  return reinterpret_cast<uint8_t*>(last_ + 1);
}

uint8_t* Arena::allocateInNewBlock(uint64_t size) {
  constexpr size_t kMaxBlockSize = size_t{4} << 20;
  // A large allocation gets a dedicated block, and the current block stays in use.
  if (last_ != nullptr && size > blockSize_ / 2) return addBlock(size);
  blockSize_ = last_ == nullptr ? firstBlockSize_ : std::min(2 * blockSize_, kMaxBlockSize);
  top_ = addBlock(blockSize_);
  end_ = top_ + blockSize_;
  return allocate(size);
}

}  // namespace tensorproto
