#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/context.h"
#include "detect/ranking.h"

// Detects the type and the encoding of a message, without decoding it.
namespace tensorproto::detect {

enum class Encoding : uint8_t { kBinary, kText, kJson };

// An error is part of the result, since the caller may have another interpretation to try.
struct DetectionResult {
  Encoding encoding = Encoding::kBinary;
  // The best type, followed by those that tie with it.
  std::vector<const MessageType*> types = {};
  // Set if the input cannot be read.
  std::optional<Error> error = {};
  // The best type matches every sampled field.
  bool isClean = false;
  bool isCertain = false;
  // The input is text but not a valid message, so it may be a byte literal.
  bool mayBeLiteral = false;
  // Nothing was recognized, so `error` or the parser's error is not specific.
  bool isUnrecognized = false;
  // Only a prefix may have been scored: see DetectionHints::isSpeculative.
  bool isUnchecked = false;
  // There is no result yet. The caller must retry with DetectionHints::builtins.
  bool needsBuiltins = false;
};

// The size of the prefix in which signatures are searched.
inline constexpr uint32_t kHeadSize = 4096;

// Whether `text` has no control characters other than whitespace.
bool isPlainText(std::string_view text);

// `input` must not be UTF-16.
DetectionResult identifyMessage(Context& context, Slice input, const DetectionHints& hints);

// Sets `error` if the first kHeadSize bytes of a file show that it is not a message.
DetectionResult checkMessageHead(Context& context, Slice head, const DetectionHints& hints);

// A result with neither types nor an error means that the records match no known type.
DetectionResult identifyRecords(Context& context, std::span<const Slice> sample,
                                const DetectionHints& hints);

}  // namespace tensorproto::detect
