#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/context.h"
#include "dataset/feature.h"

// Parses Examples and SequenceExamples into columns, with the values of tf.io.parse_example.
namespace tensorproto::dataset {

struct ColumnSpec {
  std::string_view key;
  FeatureKind kind = FeatureKind::kNone;
  bool isFeatureList = false;
  // The shape in one record. The first dimension may be -1. For a feature list it must be, and the
  // second may be too.
  std::span<const int64_t> shape;
  // A padded, serialized Feature that replaces a missing one, or empty.
  Bytes defaultValue;
};

// A growable array in an arena.
struct ColumnBuffer {
  uint8_t* begin = nullptr;
  uint8_t* end = nullptr;
  uint8_t* limit = nullptr;

  [[nodiscard]] size_t size() const { return end - begin; }
  [[nodiscard]] Bytes bytes() const { return {begin, end}; }
};

// Offsets have 32 bits, and start with 0. A buffer that does not apply is empty.
struct ColumnData {
  // The numbers, or the bytes of the strings that are not in `longStrings`.
  ColumnBuffer values;
  // The strings that stay in the input until writeValues() copies them.
  ColumnBuffer longStrings;
  ColumnBuffer stringOffsets;
  ColumnBuffer rowSplits;
  ColumnBuffer innerRowSplits;
  // One byte for each row.
  ColumnBuffer missing;
};

// Checks what parseColumns() requires of `specs`.
bool validateSpecs(Context& context, std::span<const ColumnSpec> specs);

// Parses `context.input`, which has `rowCount` verified frames. The result has one element for
// each spec, and is allocated in the arena. An error's offset is the position of its frame.
std::optional<std::span<ColumnData>> parseColumns(Context& context,
                                                  std::span<const ColumnSpec> specs,
                                                  uint32_t rowCount, bool marksMissing);

// Returns the number of bytes that writeValues() writes.
uint64_t getValuesSize(const ColumnData& column);
// Writes all numbers, or the bytes of all strings. The caller begins `output`.
void writeValues(const ColumnData& column, Output& output);

}  // namespace tensorproto::dataset
