#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tensorproto::detect {

// The names and nesting of text format or JSON. Unlike the parsers, it continues after syntax
// errors and accepts a prefix, so it can describe a file with a typo or the start of a large file.
struct Outline {
  enum class Shape : uint8_t { kBlock, kString, kWord, kEmptyList, kMissing };

  struct Entry {
    std::string_view name;
    // The escaped content of a string, or the text of a number or an identifier.
    std::string_view value = {};
    Shape shape = Shape::kMissing;
    bool isInList = false;
    // The index after the last entry inside it. A list of scalars has only its first.
    uint32_t end = 0;
  };

  std::vector<Entry> entries;
  bool isJson = false;
  // The text is a JSON array of objects, and the entries are those of its first object.
  bool isJsonArray = false;
  // The tokens that the grammar does not allow at their position.
  uint32_t strayTokenCount = 0;
  // The other syntax errors, such as = instead of a colon.
  uint32_t syntaxErrorCount = 0;

  [[nodiscard]] bool isWellFormed() const { return strayTokenCount == 0 && syntaxErrorCount == 0; }

  // Whether there is an entry at a path such as "model.ssd".
  [[nodiscard]] bool has(std::string_view path) const;
};

// `isComplete` is false where `text` is only a prefix. The outline refers to `text`.
Outline parseOutline(std::string_view text, bool isComplete, uint32_t maxDepth);

}  // namespace tensorproto::detect
