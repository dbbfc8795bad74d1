#pragma once

#include <optional>
#include <string_view>

#include "detect/identify.h"
#include "literals/language.h"
#include "message/message.h"

namespace tensorproto::detect {

struct DetectedMessage {
  // If decoding failed, this has both `types` and `error`.
  DetectionResult result = {};
  // If the input is a byte literal, these are its language and its decoded bytes.
  std::optional<literals::Language> literal = {};
  std::string_view literalBytes = {};
  // This is set for binary input only. The caller parses text and JSON with its own options.
  MessageRef message = {};
};

// Detects the type and the encoding of `input`, which may be UTF-16 text or a byte literal, and
// decodes it if it is binary. `hints.isSpeculative` is ignored.
DetectedMessage detectMessage(Context& context, Slice input, DetectionHints hints);

}  // namespace tensorproto::detect
