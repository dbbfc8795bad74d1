#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "diff/tolerance.h"

namespace tensorproto::diff {

inline constexpr size_t kMaxFirstPositions = 3;

// Statistics of the element differences between two tensors with the same dtype and shape.
struct ValueStatistics {
  uint64_t count = 0;
  uint64_t total = 0;
  // Set only for numeric dtypes.
  std::optional<double> maxError;
  // The row-major index and the coordinates of the first element with the maximum error.
  uint64_t index = 0;
  std::vector<uint64_t> position;
  // The coordinates of the first elements that differ, at most kMaxFirstPositions.
  std::vector<std::vector<uint64_t>> firstPositions;
};

struct Difference {
  std::string path;
  // The formatted values. A side is empty if it has no value at `path`.
  std::string a;
  std::string b;
  std::optional<ValueStatistics> values;
};

}  // namespace tensorproto::diff
