#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "message/message.h"

namespace tensorproto::diff {

// An index of a list's messages by name, used to match them with the elements of another list.
class NameIndex {
 public:
  // Returns nullopt unless every element has a unique, non-empty name.
  static std::optional<NameIndex> create(MessageRef owner, const Field& list);

  std::string_view operator[](uint32_t index) const { return names_[index]; }
  [[nodiscard]] std::optional<uint32_t> find(std::string_view name) const;

 private:
  std::vector<std::string_view> names_;
  // The element indices, sorted by name.
  std::vector<uint32_t> sorted_;
};

}  // namespace tensorproto::diff
