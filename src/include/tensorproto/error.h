#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The one list of error codes: X(enumerator, name in JavaScript). docs/errors.md describes each.
#define TENSORPROTO_ERROR_CODES(X)        \
  X(kTruncated, "TRUNCATED")              \
  X(kInvalidBinary, "INVALID_BINARY")     \
  X(kInvalidText, "INVALID_TEXT")         \
  X(kInvalidJson, "INVALID_JSON")         \
  X(kInvalidLiteral, "INVALID_LITERAL")   \
  X(kInvalidUtf8, "INVALID_UTF8")         \
  X(kInvalidValue, "INVALID_VALUE")       \
  X(kInvalidTensor, "INVALID_TENSOR")     \
  X(kInvalidSchema, "INVALID_SCHEMA")     \
  X(kInvalidArgument, "INVALID_ARGUMENT") \
  X(kUnknownField, "UNKNOWN_FIELD")       \
  X(kUnknownType, "UNKNOWN_TYPE")         \
  X(kMissingField, "MISSING_FIELD")       \
  X(kWrongType, "WRONG_TYPE")             \
  X(kUnsupportedFile, "UNSUPPORTED_FILE") \
  X(kCorruptFile, "CORRUPT_FILE")         \
  X(kUnreadableFile, "UNREADABLE_FILE")   \
  X(kUnwritableFile, "UNWRITABLE_FILE")   \
  X(kLimitExceeded, "LIMIT_EXCEEDED")     \
  X(kOutOfMemory, "OUT_OF_MEMORY")

// The one list of corrective actions. Each interface words them for its own users.
#define TENSORPROTO_ERROR_HINTS(X)                 \
  X(kRaiseMaxDepth, "raiseMaxDepth")               \
  X(kRaiseMaxMessageBytes, "raiseMaxMessageBytes") \
  X(kRaiseMaxTensorBytes, "raiseMaxTensorBytes")   \
  X(kIgnoreUnknown, "ignoreUnknown")               \
  X(kLoadSchema, "loadSchema")                     \
  X(kShowUnknown, "showUnknown")                   \
  X(kOmitType, "omitType")                         \
  X(kUseSequenceExample, "useSequenceExample")     \
  X(kSkipTensors, "skipTensors")                   \
  X(kEncodeTensor, "encodeTensor")                 \
  X(kOpenDirectory, "openDirectory")               \
  X(kParseText, "parseText")                       \
  X(kAllowOverflow, "allowOverflow")               \
  X(kChooseSplit, "chooseSplit")                   \
  X(kAllowMissingShards, "allowMissingShards")     \
  X(kOverwrite, "overwrite")                       \
  X(kDeclareDtype, "declareDtype")                 \
  X(kSelectColumns, "selectColumns")               \
  X(kSetDecimalSeparator, "setDecimalSeparator")   \
  X(kSetEncoding, "setEncoding")                   \
  X(kOpenDataset, "openDataset")                   \
  X(kOpenLogDirectory, "openLogDirectory")

namespace tensorproto {

#define TENSORPROTO_ENUMERATOR(enumerator, name) enumerator,
enum class ErrorCode : uint8_t { TENSORPROTO_ERROR_CODES(TENSORPROTO_ENUMERATOR) };
enum class ErrorHint : uint8_t { TENSORPROTO_ERROR_HINTS(TENSORPROTO_ENUMERATOR) };
#undef TENSORPROTO_ENUMERATOR

// The stable name, such as "TRUNCATED" or "raiseMaxDepth".
std::string_view getName(ErrorCode code);
std::string_view getName(ErrorHint hint);

// A line and a column, from 1; both are 0 for binary input. Columns count characters.
struct TextLocation {
  uint32_t line = 0;
  uint32_t column = 0;
};

// A member that does not apply is empty.
struct Error {
  ErrorCode code = ErrorCode::kInvalidArgument;
  // The cause alone, with no location and no advice that is specific to one interface.
  std::string reason = {};
  std::string file = {};
  // The field, such as node[3].attr["T"].type.
  std::string path = {};
  // The byte offset in binary input.
  std::optional<uint64_t> offset = {};
  TextLocation location = {};
  // The source line, and a caret under the column.
  std::string excerpt = {};
  // For a mismatch or an exceeded limit: the required value, and the value that was found.
  std::string expected = {};
  std::string actual = {};
  std::optional<ErrorHint> hint = {};
};

}  // namespace tensorproto
