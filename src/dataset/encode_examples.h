#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/context.h"
#include "dataset/column_view.h"

namespace tensorproto::dataset {

// The bytes before the value in a short map entry of a column, at the end of each array.
struct EntryPrefix {
  static constexpr size_t kCapacity = 64;
  // The tags, the name, and the lengths for a value of no bytes.
  std::array<uint8_t, kCapacity> bytes{};
  // 0xff for each length that includes the value.
  std::array<uint8_t, kCapacity> lengthMask{};
  // It is 0 if the column has no short entries.
  uint32_t size = 0;
  // Whether row N has exactly the value with index N.
  bool isDense = false;
};

// Writes rows as framed Examples, or as SequenceExamples if a column is a feature list.
class ExampleEncoder {
 public:
  explicit ExampleEncoder(Context& context) : context_(context) {}

  // Returns `rowCount`, or the index of the row that exceeds the message size limit.
  uint32_t appendRecords(std::span<const ColumnView> columns, uint32_t rowCount, Buffer& frames);

 private:
  bool appendRecord(std::span<const ColumnView> columns, uint32_t row, bool isSequence,
                    Buffer& frames);

  // A record is written from its end to its start, so each length is known before its prefix.
  [[nodiscard]] size_t size() const { return record_.data() + record_.size() - start_; }
  void reserve(uint64_t extraSize);
  void grow(uint64_t extraSize);
  void prependMap(std::span<const ColumnView> columns, uint32_t row, bool isFeatureList);
  void prependEntry(const ColumnView& column, uint32_t row);
  void prependFeature(const ColumnView& column, IndexRange range);
  void prependHeader(uint8_t tag, size_t payloadSize);

  Context& context_;
  std::vector<EntryPrefix> prefixes_;
  std::vector<uint8_t> record_;
  uint8_t* start_ = nullptr;
};

}  // namespace tensorproto::dataset
