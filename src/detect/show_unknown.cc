#include "detect/show_unknown.h"

#include <algorithm>

#include "detect/identify.h"
#include "detect/syntax_check.h"
#include "json/parse.h"
#include "literals/guess.h"
#include "literals/parse.h"
#include "syntax/utf16.h"
#include "text/print_unknown.h"

namespace tensorproto::detect {
namespace {

std::optional<UnknownMessage> readBinary(Context& context, std::string_view bytes, Buffer& text,
                                         std::optional<literals::Language> literal = {}) {
  text.truncate(0);
  if (!printUnknown(context, asBytes(bytes), 0, text)) return {};
  std::memset(text.reserve(0), 0, kPadding);
  UnknownMessage message{.literal = literal};
  if (indexPrintedFields(text.text(), context.limits.maxDepth, message.nodes)) return message;
  context.failTooDeep();
  return {};
}

}  // namespace

std::optional<UnknownMessage> readUnknownMessage(Context& context, std::string_view input,
                                                 bool mayBeBinary, Buffer& text) {
  Source source(context, input);
  UnknownMessage asText{.isText = true};
  const bool isValidEncoding = source.checkEncoding();
  const bool isValidText = isValidEncoding && parseFieldTree(context, source, text, asText.nodes);
  if (isValidText && !asText.nodes.empty()) return asText;

  const std::string_view head = source.text().substr(0, kHeadSize);
  const bool isJson = isValidEncoding && resemblesJson(head);
  if (isJson && checkJsonSyntax(context, source)) {
    source.fail(source.begin(), kInvalidText,
                {"expected text format, binary protobuf or a byte literal, but found JSON"});
  }
  // A config with a syntax error can be valid wire format by coincidence.
  const bool isConfig = !isValidText && isPlainText(head) && (isJson || resemblesTextFormat(head));
  Error textError = context.error;

  if (const auto language =
          isValidEncoding ? literals::guessLanguage(source.text()) : std::nullopt) {
    Buffer bytes;
    if (literals::parseBytes(context, source.text(), language, bytes)) {
      if (auto message = readBinary(context, bytes.text(), text, language)) return message;
    }
    if (!isConfig) textError = context.error;
  }
  mayBeBinary &= !isConfig && !hasUtf16ByteOrderMark(input);
  if (mayBeBinary) {
    if (auto message = readBinary(context, input, text)) return message;
  }
  if (isValidText) {
    text.truncate(0);
    return asText;
  }
  const bool isBinary =
      mayBeBinary && std::ranges::any_of(input, [](uint8_t c) { return c < '\t'; });
  if (!isBinary) context.error = std::move(textError);
  return {};
}

}  // namespace tensorproto::detect
