#pragma once

#include <string>
#include <vector>

#include "support/reference.h"

namespace tensorproto::test {

inline constexpr const char* kProto2 = "test2.Everything";
inline constexpr const char* kProto3 = "test3.Everything";
inline constexpr const char* kRequiredFields = "test2.RequiredFields";

// Returns each built-in type once, and each test type, which covers more kinds, `repeats` times.
inline std::vector<std::string> listTestTypes(size_t repeats) {
  std::vector<std::string> types = reference::listBuiltinTypes();
  for (const char* type : {kProto2, kProto3, kRequiredFields})
    types.insert(types.end(), repeats, type);
  return types;
}

}  // namespace tensorproto::test
