#include "statistics/archive.h"

namespace tensorproto::statistics {

void Archive::transfer(std::string& text) {
  text.resize(transferLength(text.size(), 1));
  transferBytes(text.data(), text.size());
}

size_t Archive::transferLength(uint64_t length, size_t minElementSize) {
  transfer(length);
  if (!isReading()) return length;
  require(length <= input_.size() / minElementSize);
  return isValid_ ? length : 0;
}

void Archive::transferBytes(void* data, size_t size) {
  if (size == 0) return;
  if (!isReading()) {
    out_->append({static_cast<const char*>(data), size});
    return;
  }
  require(size <= input_.size());
  if (!isValid_) return;
  copyBytes(data, input_.first(size));
  input_ = input_.subspan(size);
}

}  // namespace tensorproto::statistics
