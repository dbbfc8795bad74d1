#pragma once

#include <string_view>

#include "message/path.h"
#include "syntax/diagnostics.h"
#include "syntax/source.h"

namespace tensorproto {

// Error reporting that the parsers of text format and JSON share. A function that fails records an
// error and returns false.
class Reporter {
 public:
  Reporter(Context& context, Source& source, ParseOptions options, ErrorCode syntaxError)
      : context_(context), source_(source), options_(options), syntaxError_(syntaxError) {}

  // If `options.ignored` is set, these three append to it and return true.
  COLD bool reportUnknownField(const Path& path, std::string_view name, const char* position,
                               Spelling spelling);
  COLD bool reportUnknownEnumValue(const Path& path, const Field& field, std::string_view name,
                                   const char* position);
  COLD bool reportUnknownType(const Path& path, std::string_view url, const char* position);

  COLD bool fail(const char* position, Fragments reason);
  COLD bool failTooDeep(const char* position);
  // `name` is the field whose value starts with the bracket at `opening`.
  COLD bool failUnclosed(std::string_view name, const char* opening, const char* position);
  COLD bool failSetTwice(std::string_view previous, const char* previousPosition,
                         std::string_view name, const char* position);
  // `assignments` has the position of each field of the open messages, including `previous`.
  template <typename Assignments>
  COLD bool failSetTwice(const Path& path, const Field& previous, const Assignments& assignments,
                         const Field& field, const char* position, Spelling spelling) {
    auto assignment = assignments.rbegin();
    while (assignment->field != &previous) ++assignment;
    failSetTwice(previous.*spelling, assignment->position, field.*spelling, position);
    return setErrorPath(path, field.name);
  }
  // Fails if `position` follows a comma between two digits.
  COLD bool checkCommaInNumber(const char* position);
  // Fails if `position` has a list of sizes where `type` is a shape.
  COLD bool checkShapeForm(const MessageType& type, const char* position, Spelling spelling);
  // Adds the path to the recorded error.
  COLD bool setErrorPath(const Path& path, std::string_view leaf = {});

 private:
  bool recordIgnored(const Path& path, std::string_view name, const char* position);

  Context& context_;
  Source& source_;
  ParseOptions options_;
  ErrorCode syntaxError_;
};

}  // namespace tensorproto
