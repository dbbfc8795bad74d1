#include "detect/detect_message.h"

#include "detect/syntax_check.h"
#include "json/parse.h"
#include "literals/guess.h"
#include "literals/parse.h"
#include "message/decode.h"
#include "syntax/utf16.h"
#include "text/parse.h"

namespace tensorproto::detect {
namespace {

using literals::Language;

MessageRef decodeAs(Context& context, const MessageType& type, Slice input) {
  context.strings.clear();
  context.hasUnknownFields = false;
  return decode(context, type, input);
}

// Replaces `detected` if `input` is a byte literal, and that interpretation is the better one.
void detectLiteral(Context& context, Slice input, const DetectionHints& hints,
                   DetectedMessage& detected) {
  if (input.size() > literals::kGuessPrefixBytes &&
      !literals::guessLanguage(copyPaddedText(context, input, literals::kGuessPrefixBytes),
                               false)) {
    return;
  }
  const std::string_view text = copyPaddedText(context, input);
  const std::optional<Language> language = literals::guessLanguage(text);
  if (!language) return;
  const bool isUnrecognized = detected.result.isUnrecognized;
  // Ordinary words are valid base64, so base64 counts as a literal only if it holds a message.
  const bool isLiteral = isUnrecognized && language != Language::kBase64;
  Buffer buffer;
  if (!literals::parseBytes(context, text, language, buffer)) {
    if (isLiteral) detected = {.result = {.error = context.error}};
    return;
  }
  if (buffer.size() == 0) return;
  const std::string_view bytes = context.arena.copy(buffer.text());
  DetectedMessage inner{.literal = language, .literalBytes = bytes};
  Buffer transcoded;
  const bool isUtf16 = hasUtf16ByteOrderMark(bytes) && transcodeUtf16(bytes, transcoded);
  inner.result = identifyMessage(context, Slice(isUtf16 ? transcoded.text() : bytes), hints);
  if (inner.result.error) {
    Error& error = *inner.result.error;
    error.reason = concat({"read as ", literals::getName(*language), ", ", error.reason});
    // The offset and the location refer to the decoded bytes, not to the input.
    error = {.code = error.code, .reason = error.reason, .hint = error.hint};
  }
  const bool isRecognized = isUnrecognized && !inner.result.isUnrecognized;
  if (isLiteral || isRecognized || inner.result.isClean || inner.result.needsBuiltins) {
    detected = std::move(inner);
  }
}

// The requested type may be correct and one field misplaced, which only the parser can locate.
void addParserError(Context& context, Slice input, const MessageType& type,
                    DetectionResult& result) {
  const auto parse = result.encoding == Encoding::kText ? parseText : parseJson;
  if (parse(context, type, copyPaddedText(context, input), {})) return;
  Error& error = *result.error;
  error.reason = concat({error.reason, " (", context.error.reason, ")"});
  error.path = context.error.path;
  error.location = context.error.location;
  error.excerpt = context.error.excerpt;
}

DetectedMessage detectUtf8OrBinary(Context& context, Slice input, DetectionHints hints) {
  hints.isSpeculative = true;
  DetectedMessage detected{.result = identifyMessage(context, input, hints)};
  DetectionResult& result = detected.result;
  hints.isSpeculative = false;
  MessageRef speculated;
  if (result.isUnchecked) {
    // One type matches the prefix. Decoding validates the rest, which saves a second traversal.
    if (!result.mayBeLiteral) speculated = decodeAs(context, *result.types[0], input);
    if (speculated && !context.hasUnknownFields) return {.result = result, .message = speculated};
    result = identifyMessage(context, input, hints);
  }
  if (result.mayBeLiteral && !result.needsBuiltins) detectLiteral(context, input, hints, detected);

  if (result.error) {
    const bool isWrongText =
        result.error->code == kWrongType && result.encoding != Encoding::kBinary;
    if (isWrongText && !detected.literal) addParserError(context, input, *hints.type, result);
    return detected;
  }
  if (result.needsBuiltins || result.encoding != Encoding::kBinary) return detected;
  const MessageType& type = *result.types[0];
  const bool isDecoded = speculated && &speculated.type() == &type && !detected.literal;
  detected.message =
      isDecoded ? speculated
                : decodeAs(context, type, detected.literal ? Slice(detected.literalBytes) : input);
  if (detected.message) return detected;
  result.error = context.error;
  if (hints.type == nullptr && result.error->offset) {
    result.error->reason += concat({" (read as a ", type.fullName, ")"});
  }
  return detected;
}

}  // namespace

DetectedMessage detectMessage(Context& context, Slice input, DetectionHints hints) {
  constexpr uint32_t kMaxByteOrderMarkSize = 4;
  if (!hasUtf16ByteOrderMark(copyPaddedText(context, input, kMaxByteOrderMarkSize))) {
    return detectUtf8OrBinary(context, input, hints);
  }
  const std::string_view bytes = copyPaddedText(context, input);
  // The transcoded text keeps its byte order mark, so it cannot match as binary protobuf.
  Buffer text;
  if (transcodeUtf16(bytes, text)) return detectUtf8OrBinary(context, Slice(text.text()), hints);
  Source(context, bytes).checkEncoding();
  return {.result = {.error = context.error}};
}

}  // namespace tensorproto::detect
