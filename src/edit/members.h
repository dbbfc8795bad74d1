#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/lexer.h"

// Finds the fields of text format whose syntax has been checked. Nested blocks are skipped without
// being tokenized, and nothing is decoded.
namespace tensorproto::edit {

inline const char* getEnd(std::string_view text) { return text.data() + text.size(); }

inline bool isBlock(std::string_view value) {
  return value.starts_with('{') || value.starts_with('<');
}
inline bool isList(std::string_view value) { return value.starts_with('['); }
inline bool isString(std::string_view value) {
  return value.starts_with('"') || value.starts_with('\'');
}
// Matches an enum value, true, false, inf and nan.
inline bool isWord(std::string_view value) { return !value.empty() && isLetter(value[0]); }

// Returns the text between the brackets of a block or a list.
inline std::string_view getBody(std::string_view value) {
  return value.substr(1, value.size() - 2);
}

// One occurrence of a field: `name: value`, `name { … }` or `name: [ … ]`.
struct Member {
  // A bracketed name has no white space, even if `nameSource` has.
  std::string_view name;
  std::string_view nameSource;
  // Includes brackets, a sign and adjacent strings.
  std::string_view value;
  // The position after the separator, or after the value if there is no separator.
  const char* end = nullptr;
  // The start of the next token.
  const char* next = nullptr;

  [[nodiscard]] const char* begin() const { return nameSource.data(); }
  [[nodiscard]] bool hasSeparator() const { return end != getEnd(value); }
};

class MemberReader {
 public:
  // `body` is the text of `source`, or the body of one of its blocks.
  MemberReader(Arena& arena, Source& source, std::string_view body)
      : arena_(arena), lexer_(source, body.data()), end_(getEnd(body)) {}

  // Returns false after the last member.
  bool read(Member& member);

 private:
  Arena& arena_;
  Lexer lexer_;
  const char* end_;
};

// Returns the elements of a list, or else `value` itself.
std::vector<std::string_view> listValues(Source& source, std::string_view value);

// Decodes one or more adjacent string literals.
std::string decodeString(Source& source, std::string_view value);

}  // namespace tensorproto::edit
