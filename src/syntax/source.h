#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/context.h"

namespace tensorproto {

// Input text as UTF-8, and the errors that have a location in it.
class Source {
 public:
  // `bytes` must be followed by kPadding zeros. Text with a UTF-16 byte order mark is transcoded,
  // and a byte order mark is removed.
  Source(Context& context, std::string_view bytes);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const char* begin() const { return text_.data(); }
  [[nodiscard]] const char* end() const { return text_.data() + text_.size(); }

  // Fails for invalid UTF-16, for UTF-16 without a byte order mark, and for UTF-32.
  bool checkEncoding();

  // Scans on from the previous result, so positions in ascending order take linear time in total.
  TextLocation getLocation(const char* position);

  // Records an error with its line, column and excerpt, and returns false.
  COLD bool fail(const char* position, ErrorCode code, Fragments reason);
  // Adds the line, column and excerpt to the recorded error, and returns false.
  COLD bool setErrorLocation(const char* position);

 private:
  Context& context_;
  Buffer transcoded_;
  std::string_view text_;
  bool isInvalidUtf16_ = false;
  const char* scanPosition_;
  const char* lineStart_;
  TextLocation location_{.line = 1, .column = 1};
};

// Concatenates `fragments` in `arena`, followed by the padding that a Source requires.
std::string_view copySourceText(Arena& arena, Fragments fragments);

// A field or enum value that is not in the schema, and that was skipped.
struct Ignored {
  std::string path;
  TextLocation location;
};

struct ParseOptions {
  // Receives the unknown fields and enum values. If null, they are errors.
  std::vector<Ignored>* ignored = nullptr;
  // Text format only: whether a singular field may occur more than once, as in protobuf's Merge.
  // By default, isReadWithMerge() decides.
  std::optional<bool> mergesDuplicates = {};
  // Text format only: whether required fields may be absent.
  bool allowsPartial = false;
};

}  // namespace tensorproto
