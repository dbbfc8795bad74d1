#include "base/buffer.h"

#include <algorithm>

#include "base/arena.h"

namespace tensorproto {

void Buffer::grow(uint64_t extra) {
  const size_t used = size();
  // Callers may reserve this many bytes more than they write.
  constexpr uint64_t kReserveMargin = 0x10000;
  const uint64_t maxCapacity = maxSize_ + kReserveMargin;
  if (used + extra > maxCapacity && onOverflow_ != nullptr) onOverflow_();
  const uint64_t capacity =
      std::max(used + extra, std::min(maxCapacity, used + std::max<uint64_t>(used, 1024)));
  auto* begin = static_cast<char*>(allocateOrFail(capacity));
  copyBytes(begin, asBytes(text()));
  ::operator delete(begin_);
  begin_ = begin;
  end_ = begin + used;
  limit_ = begin + capacity;
}

}  // namespace tensorproto
