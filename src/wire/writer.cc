#include "wire/writer.h"

#include <algorithm>
#include <array>
#include <type_traits>

#include "wire/varint_kernels.h"

namespace tensorproto {
namespace {

// Writes a varint that ends at `end`, and may overwrite the 8 bytes before its start. It branches
// on the size, which is unpredictable, only to test whether that exceeds 8 bytes.
uint8_t* writeVarintBefore(uint8_t* end, uint64_t value) {
  constexpr uint64_t kAllContinue = 0x8080808080808080;
  const size_t size = getVarintSize(value);
  if (size <= 8) {
    store(end - 8, spreadGroups(value) << (64 - 8 * size) | kAllContinue >> 8);
  } else {
    writeVarint(end - size + 8, value >> 56);
    store(end - size, spreadGroups(value) | kAllContinue);
  }
  return end - size;
}

}  // namespace

template <typename Integer>
void Writer::prependVarints(Bytes values) {
  constexpr IntegerType kType = sizeof(Integer) == 8        ? IntegerType::kUint64
                                : std::is_signed_v<Integer> ? IntegerType::kInt32
                                                            : IntegerType::kUint32;
  std::array<uint8_t, kMaxVarintBatchLength * kMaxVarintSize> batch;
  for (size_t remainingCount = values.size() / sizeof(Integer); remainingCount > 0;) {
    const size_t count = std::min(remainingCount, kMaxVarintBatchLength);
    remainingCount -= count;
    const Bytes encoded(batch.data(), encodeVarints(&values[remainingCount * sizeof(Integer)],
                                                    count, kType, batch.data()));
    copyBytes(prepend(encoded.size()), encoded);
  }
}

template void Writer::prependVarints<int32_t>(Bytes);
template void Writer::prependVarints<uint32_t>(Bytes);
template void Writer::prependVarints<uint64_t>(Bytes);

[[gnu::noinline]] void Writer::prependLongVarint(uint64_t value) {
  writeVarint(prepend(getVarintSize(value)), value);
}

[[gnu::noinline]] void Writer::prependLongField(uint32_t tag, uint64_t value) {
  constexpr size_t kCapacity = kMaxVarintSize + 8;
  front_ = writeVarintBefore(writeVarintBefore(prepend(kCapacity) + kCapacity, value), tag);
}

[[gnu::noinline]] void Writer::prependLongSlice(const Slice& slice) {
  constexpr uint32_t kMinLinkedSize = 4096;
  if (slice.isResident() && slice.size() < kMinLinkedSize) {
    copyBytes(prepend(slice.size()), slice.bytes());
    return;
  }
  seal();
  link(slice);
  sizeAtZero_ += slice.size();
}

void Writer::link(Slice slice) {
  first_ = &(arena_.make<Link>() = {.slice = slice, .next = first_});
}

void Writer::seal() {
  if (front_ != end_) link(Slice(Bytes(front_, end_)));
  end_ = front_;
}

[[gnu::noinline]] void Writer::addBlock(size_t requiredSize) {
  constexpr size_t kMaxBlockSize = size_t{1} << 20;
  seal();
  blockSize_ = std::max(requiredSize, std::min(4 * blockSize_, kMaxBlockSize));
  const uint64_t written = size();
  begin_ = arena_.allocate(blockSize_);
  front_ = end_ = begin_ + blockSize_;
  sizeAtZero_ = written + reinterpret_cast<uintptr_t>(front_);
}

void Writer::writeTo(Output& output) {
  seal();
  output.begin(size());
  for (const Link* link = first_; link != nullptr; link = link->next) output.write(link->slice);
}

Bytes Writer::join() {
  if (first_ == nullptr) return {front_, end_};
  seal();
  uint8_t* const contiguous = arena_.allocate(size());
  uint8_t* to = contiguous;
  for (const Link* link = first_; link != nullptr; link = link->next) {
    copyBytes(to, link->slice.bytes());
    to += link->slice.size();
  }
  return {contiguous, to};
}

}  // namespace tensorproto
