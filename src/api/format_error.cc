#include "base/concat.h"
#include "base/utf8.h"
#include "tensorproto/result.h"

namespace tensorproto {
namespace {

// Returns "" for a hint that only operations outside the C++ API produce.
std::string_view getHintText(ErrorHint hint) {
  using enum ErrorHint;
  switch (hint) {
    case kRaiseMaxDepth:
      return "Limits::maxDepth raises this limit";
    case kRaiseMaxMessageBytes:
      return "Limits::maxMessageBytes raises this limit";
    case kRaiseMaxTensorBytes:
      return "Limits::maxTensorBytes raises this limit";
    case kIgnoreUnknown:
      return "the option ignoreUnknown drops them";
    case kLoadSchema:
      return "load its descriptor set with TypeRegistry::load";
    case kParseText:
      return "parseText and parseJson read text";
    case kAllowOverflow:
      return "ConvertOptions::allowOverflow casts it as TensorFlow does";
    default:
      return "";
  }
}

}  // namespace

std::string formatError(const Error& error) {
  constexpr size_t kMaxFileNameLength = 4096;
  const auto& [line, column] = error.location;
  std::string text;
  if (!error.file.empty()) text += concat({sanitizeText(error.file, kMaxFileNameLength), ": "});
  if (line != 0) {
    text += concat({"line ", line, ", column ", column, ": "});
  } else if (!error.path.empty()) {
    text += concat({error.path, ": "});
  }
  text += error.reason;
  const std::string_view hint = error.hint ? getHintText(*error.hint) : "";
  if (!hint.empty()) text += concat({"; ", hint});
  if (error.offset) text += concat({" (at byte ", *error.offset, ")"});
  if (!error.excerpt.empty()) text += concat({"\n", error.excerpt});
  return text;
}

}  // namespace tensorproto
