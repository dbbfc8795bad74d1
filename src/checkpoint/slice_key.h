#pragma once

#include <span>
#include <string>
#include <string_view>

#include "checkpoint/variable.h"

// Each slice of a partitioned variable has its own index entry. Its key is a prefix that names the
// variable and a suffix that lists the extents, in TensorFlow's order-preserving encoding.
namespace tensorproto::checkpoint {

std::string encodeSliceKeyPrefix(std::string_view variableName);
std::string encodeSliceKeySuffix(std::span<const Extent> extents);

inline bool isSliceKey(std::string_view key) { return key.starts_with('\0'); }

}  // namespace tensorproto::checkpoint
