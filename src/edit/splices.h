#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"

// Changes ranges of a text, and finds the lines around them.
namespace tensorproto::edit {

struct Splice {
  const char* begin;
  const char* end;
  std::string replacement;
};

class Splicer {
 public:
  explicit Splicer(std::string_view text) : text_(text) {}

  void replace(std::string_view range, std::string replacement);
  void insert(const char* position, std::string text) {
    replace({position, position}, std::move(text));
  }
  // Also removes the spaces on one side of `range`, or its line if nothing else remains on it.
  void remove(std::string_view range) { removals_.push_back(range); }

  // Returns the splices in ascending order. No change may be added afterwards.
  const std::vector<Splice>& finish();
  // Requires `finish`.
  void writeText(Buffer& out) const;

  // Returns the leading spaces and tabs of the line that has `position`.
  [[nodiscard]] std::string_view getIndentation(const char* position) const;
  // Whether only spaces and tabs precede `position` on its line.
  [[nodiscard]] bool startsLine(const char* position) const;
  // Returns the position of the LF or CRLF after `position`, or the end of the text.
  [[nodiscard]] const char* findLineEnd(const char* position) const;
  // Returns the ending of the line that has `position`. The last line takes that of the previous
  // one.
  [[nodiscard]] std::string_view getLineEnding(const char* position) const;
  // Returns the indentation of the first indented line that starts with a name, or two spaces.
  [[nodiscard]] std::string_view findIndentationUnit() const;

 private:
  [[nodiscard]] const char* begin() const { return text_.data(); }
  [[nodiscard]] const char* end() const { return text_.data() + text_.size(); }
  // Returns the line that has `position`, without its LF.
  [[nodiscard]] std::string_view findLine(const char* position) const;
  [[nodiscard]] const char* skipSpaces(const char* position) const;
  [[nodiscard]] const char* skipSpacesBackward(const char* position) const;
  [[nodiscard]] std::string_view expandRemoval(std::string_view range) const;

  std::string_view text_;
  // These caches keep the replacement of many values on one long line linear.
  mutable std::string_view line_;
  mutable std::string_view indentationUnit_;
  std::vector<Splice> splices_;
  std::vector<std::string_view> removals_;
};

}  // namespace tensorproto::edit
