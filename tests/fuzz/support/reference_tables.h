#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace tensorproto::test::reference {

// libprotobuf's interpretation of a descriptor set.
struct Tables {
  // A one-line description of each field and extension, by number. It ends with the JSON name,
  // unless another field has the same JSON name.
  std::map<std::string, std::map<uint32_t, std::string>> fieldsByType;
  // Whether the set's fields are in order, occur once each and have their declared wire types.
  bool isCanonical = false;
  // Whether the set has a name that is invalid in a .proto file.
  bool hasInvalidName = false;
  // The same set as protoc would write it, with fully qualified type names and explicit field
  // types.
  std::string normalizedSet;
};

// Returns nullopt if libprotobuf rejects the set.
std::optional<Tables> loadTables(std::string_view descriptorSet);

}  // namespace tensorproto::test::reference
