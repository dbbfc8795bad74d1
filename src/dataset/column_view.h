#pragma once

#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "dataset/feature.h"

namespace tensorproto::dataset {

struct IndexRange {
  uint32_t begin;
  uint32_t end;
};

// One feature's values in consecutive rows. Its creator has validated the offsets.
struct ColumnView {
  std::string_view name;
  // With kNone, the column has no values.
  FeatureKind kind = FeatureKind::kNone;
  bool isFeatureList = false;
  // The number of values for each unit of the innermost splits, or for each row without splits.
  uint32_t stride = 1;
  // Floats, int64s, or the concatenated strings.
  const void* values = nullptr;
  const uint32_t* stringOffsets = nullptr;
  // These three may be null. A feature list has `rowSplits`, which count its steps.
  const uint32_t* rowSplits = nullptr;
  const uint32_t* stepSplits = nullptr;
  const uint8_t* missing = nullptr;

  [[nodiscard]] bool isMissing(uint32_t row) const {
    return missing != nullptr && missing[row] != 0;
  }
  [[nodiscard]] IndexRange getRowValues(uint32_t row) const {
    return getRange(rowSplits, row, stride);
  }
  [[nodiscard]] IndexRange getSteps(uint32_t row) const { return getRange(rowSplits, row, 1); }
  [[nodiscard]] IndexRange getStepValues(uint32_t step) const {
    return getRange(stepSplits, step, stride);
  }
  [[nodiscard]] Bytes getString(uint32_t index) const {
    const auto* bytes = static_cast<const uint8_t*>(values);
    return {bytes + stringOffsets[index], bytes + stringOffsets[index + 1]};
  }

 private:
  static IndexRange getRange(const uint32_t* splits, uint32_t index, uint32_t scale) {
    if (splits == nullptr) return {.begin = index * scale, .end = (index + 1) * scale};
    return {.begin = splits[index] * scale, .end = splits[index + 1] * scale};
  }
};

}  // namespace tensorproto::dataset
