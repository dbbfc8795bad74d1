#include "detect/errors.h"

#include <algorithm>

#include "base/utf8.h"

namespace tensorproto::detect {
namespace {

DetectionResult createError(ErrorCode code, Fragments reason, std::optional<ErrorHint> hint = {}) {
  return {.error = Error{.code = code, .reason = concat(reason), .hint = hint}};
}

DetectionResult createUnrecognizedError(std::string_view reason) {
  DetectionResult result = createError(kUnsupportedFile, {reason});
  result.isUnrecognized = true;
  return result;
}

// Lists the first few distinct top-level names.
std::string formatRootNames(const Outline& outline) {
  constexpr size_t kMaxListed = 4;
  std::vector<std::string_view> names;
  std::string list;
  for (size_t i = 0; i < outline.entries.size(); i = outline.entries[i].end) {
    const std::string_view name = outline.entries[i].name;
    if (std::ranges::contains(names, name)) continue;
    if (names.size() == kMaxListed) return list + ", …";
    list += concat({names.empty() ? "" : ", ", sanitizeText(name, 40)});
    names.push_back(name);
  }
  return list;
}

}  // namespace

DetectionResult createEmptyInputError() {
  return createError(kUnsupportedFile, {"the input is empty; copy or download it again, or give "
                                        "its type if it is a message with no field set"});
}

DetectionResult createUnsupportedFormatError(const UnsupportedFormat& format) {
  return createError(
      kUnsupportedFile,
      {"the input is ", format.description, format.advice.empty() ? "" : "; ", format.advice},
      format.hint);
}

DetectionResult createTruncationError(const MessageType& type, uint64_t size, uint64_t minSize) {
  DetectionResult result =
      createError(kTruncated, {"the input looks like a truncated ", type.fullName, ": it has ",
                               formatCount(size, "byte"), " of at least ", minSize,
                               "; copy or download it again"});
  result.error->offset = size;
  result.error->expected = concat({minSize});
  result.error->actual = concat({size});
  return result;
}

DetectionResult createWrongTypeError(const MessageType& requested, const Ranking& matches) {
  if (matches.empty()) {
    return createError(
        kWrongType,
        {"the input is not a ", requested.fullName, ", and matches no other known type"},
        ErrorHint::kLoadSchema);
  }
  DetectionResult result =
      createError(kWrongType,
                  {"the input looks like a ", matches[0].type->fullName,
                   matches.size() > 1 ? concat({" or a ", matches[1].type->fullName}) : "",
                   ", not a ", requested.fullName},
                  ErrorHint::kOmitType);
  result.error->expected = requested.fullName;
  result.error->actual = matches[0].type->fullName;
  return result;
}

DetectionResult createUnknownBinaryError(bool isProtobuf) {
  if (isProtobuf) {
    return createUnsupportedFormatError(
        describeUnknownSchema("binary protobuf of an unknown schema"));
  }
  return createUnrecognizedError(
      "the input is neither complete protobuf nor any other known format; it may be truncated, or "
      "raw numbers such as a checkpoint's data shard, which opens through its .index file");
}

DetectionResult createUnknownTextError(const Outline& outline, std::string_view head) {
  if (head.starts_with("```")) {
    return createUnrecognizedError(
        "the input is inside a Markdown code fence; remove the lines with ```");
  }
  if (outline.isJsonArray) {
    return createUnrecognizedError("the input is a JSON array, but a message is a JSON object");
  }
  if (!outline.isWellFormed()) {
    return createUnrecognizedError(
        "the input is plain text, not a message of a known type in text format, JSON or a byte "
        "literal; if it is a message, give its type to locate the syntax error");
  }
  if (outline.entries.empty()) {
    return createError(kUnsupportedFile, {"the text is empty of fields, so its type cannot be "
                                          "detected; give the type if no field is set"});
  }
  const std::string names = formatRootNames(outline);
  if (outline.isJson) {
    return createError(kUnsupportedFile,
                       {"the input is JSON of an unknown schema, with the keys ", names},
                       ErrorHint::kLoadSchema);
  }
  return createError(kUnsupportedFile,
                     {"the input is text format of an unknown schema, with the fields ", names},
                     ErrorHint::kShowUnknown);
}

}  // namespace tensorproto::detect
