#include "dataset/sparse_fetch.h"

#include <algorithm>
#include <array>

#include "dataset/feature.h"

namespace tensorproto::dataset {
namespace {

// The tags of Example.features, Features.feature, the entry's value, Feature.bytes_list and
// BytesList.value.
constexpr std::array<uint8_t, 5> kStringPath = {kFirstFieldTag, kFirstFieldTag, kSecondFieldTag,
                                                kFirstFieldTag, kFirstFieldTag};
// Bounds the overhead for a message of many small fields.
constexpr uint32_t kMaxScannedFields = 256;
constexpr size_t kMinFetchSize = 512;

class SparseFetcher {
 public:
  explicit SparseFetcher(FrameCursor& cursor) : cursor_(cursor), payload_(cursor.getPayload()) {}

  void fetchPayload() {
    scanMessage(payload_, 0);
    fetchUpTo(payload_.size());
  }

 private:
  // Stops at a malformed field or at any other tag than these, and leaves the rest to fetchUpTo().
  void scanMessage(Bytes message, size_t depth) {
    const uint8_t* const end = getEnd(message);
    const uint8_t* from = message.data();
    for (uint32_t count = 0; from < end && count < kMaxScannedFields; ++count) {
      fetchUpTo(getOffset(from) + 1 + kMaxVarint32Size);
      const uint8_t tag = *from;
      Bytes field;
      if ((tag != kFirstFieldTag && tag != kSecondFieldTag) || !readPayload(from, end, field)) {
        return;
      }
      from = getEnd(field);
      if (tag != kStringPath[depth] || field.size() < kMinSkippedStringSize) continue;
      if (depth + 1 < kStringPath.size()) {
        scanMessage(field, depth + 1);
      } else {
        position_ = std::max(position_, getOffset(from));
        fetchSize_ = kMinFetchSize;
      }
    }
  }

  void fetchUpTo(size_t end) {
    if (end <= position_ || position_ == payload_.size()) return;
    const size_t size =
        std::min(std::max(end - position_, fetchSize_), payload_.size() - position_);
    cursor_.fetch(payload_.subspan(position_, size));
    position_ += size;
    fetchSize_ = std::min<size_t>(2 * fetchSize_, kMinSkippedStringSize);
  }

  [[nodiscard]] size_t getOffset(const uint8_t* byte) const { return byte - payload_.data(); }

  FrameCursor& cursor_;
  Bytes payload_;
  // The bytes of the payload before this offset are fetched or skipped.
  size_t position_ = 0;
  size_t fetchSize_ = kMinFetchSize;
};

}  // namespace

void fetchWithoutLongStrings(FrameCursor& cursor) { SparseFetcher(cursor).fetchPayload(); }

}  // namespace tensorproto::dataset
