#include "fuzz/support/messages.h"

#include "diff/diff.h"
#include "fuzz/support/target.h"
#include "json/parse.h"
#include "json/print.h"
#include "message/decode.h"
#include "message/encode.h"
#include "support/core.h"
#include "text/parse.h"
#include "text/print.h"

namespace tensorproto::test::fuzz {
namespace {

std::string encodeToString(Context& context, MessageRef message) {
  Writer writer(context.arena);
  const bool isEncoded = encode(context, message, writer);
  check(isEncoded, {context.error.reason});
  return std::string(asText(writer.join()));
}

std::string printToString(Context& context, MessageRef message, TextOptions options) {
  Buffer text;
  const bool isPrinted = printText(context, message, text, options);
  check(isPrinted, {context.error.reason});
  return std::string(text.text());
}

// `text` represents all of `message` except unknown fields, NaN payloads and the byte layout of Any
// payloads.
void checkRoundTrip(Context& context, MessageRef message, std::string_view text, bool isExact,
                    decltype(parseText) parse, auto print) {
  TestCallContext call(text);
  const MessageRef reparsed = parse(call.context, message.type(), call.padded(), {});
  check(static_cast<bool>(reparsed), {text, call.context.error.reason});
  const std::string reprinted = print(reparsed);
  check(reprinted == text, {text, reprinted});
  if (isExact) check(encodeToString(context, reparsed) == encodeToString(context, message), {text});
}

void checkJson(Context& context, MessageRef message, bool isExact, JsonOptions options) {
  const auto printToJson = [&](MessageRef one) {
    Buffer json;
    return printJson(context, one, json, options) ? std::string(json.text()) : "";
  };
  const std::string json = printToJson(message);
  if (json.empty()) {
    checkError(context.error);
    options.ignoresUnknown = true;
    if (printToJson(message).empty()) checkError(context.error);
    return;
  }
  // Every value of a NullValue is printed as null.
  checkRoundTrip(context, message, json, isExact && !json.contains("null"), parseJson, printToJson);
}

}  // namespace

const MessageType* takeType(std::string_view& input) {
  const MessageType* type = core::getSchema().message(takeLine(input));
  return type == nullptr || type->isMapEntry ? nullptr : type;
}

void checkRoundTrips(Context& context, MessageRef message) {
  const std::string binary = encodeToString(context, message);
  const MessageRef reparsed = decode(context, message.type(), Slice(binary));
  check(reparsed && encodeToString(context, reparsed) == binary, {binary, context.error.reason});

  const auto printKnown = [&](MessageRef one) {
    return printToString(context, one, {.ignoresUnknown = true});
  };
  const std::string text = printKnown(message);
  const bool isExact =
      text == printToString(context, message, {}) && !text.contains("nan") && !text.contains('/');
  checkRoundTrip(context, message, text, isExact, parseText, printKnown);

  checkJson(context, message, isExact, {});
  checkJson(context, message, isExact,
            {.indent = 1, .usesProtoNames = true, .emitsDefaults = binary.size() < 24});
}

void checkDiff(Context& context, MessageRef message, MessageRef other) {
  context.limits.maxTensorBytes = 1 << 16;
  const auto count = [&](MessageRef a, MessageRef b) -> std::optional<size_t> {
    std::vector<diff::Difference> differences;
    if (diff::compare(context, a, b, {}, differences)) return differences.size();
    check(context.error.code == kLimitExceeded, {context.error.reason});
    return std::nullopt;
  };
  check(count(message, message).value_or(0) == 0);
  const auto forward = count(message, other);
  const auto backward = count(other, message);
  if (forward && backward) check((forward == 0U) == (backward == 0U));
}

}  // namespace tensorproto::test::fuzz
