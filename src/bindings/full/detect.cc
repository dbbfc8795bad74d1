#include <emscripten/bind.h>

#include <array>
#include <utility>

#include "bindings/columns.h"
#include "bindings/json_result_writer.h"
#include "bindings/session.h"
#include "detect/detect_message.h"
#include "detect/file_probe.h"
#include "detect/show_unknown.h"

namespace tensorproto::bindings {
namespace {

using detect::DetectionHints;
using detect::DetectionResult;

// `builtins`, `userSchema` and `type` may be 0. `ecosystem` is an array of schema addresses.
Address createDetectionHints(Address builtins, Address ecosystem, uint32_t ecosystemCount,
                             Address userSchema, Address type, Address name, uint32_t nameSize,
                             bool isNamedAsCheckpointShard) {
  auto& ecosystemSchemas = session.context.arena.make<detect::EcosystemSchemas>();
  ecosystemSchemas = {.schemas = {&at<const Schema* const>(ecosystem), ecosystemCount}};
  auto& hints = session.context.arena.make<DetectionHints>();
  hints = {.builtins = builtins == 0 ? nullptr : &at<const Schema>(builtins),
           .ecosystem = &ecosystemSchemas,
           .userSchema = userSchema == 0 ? nullptr : &at<const Schema>(userSchema),
           .type = type == 0 ? nullptr : &at<const MessageType>(type),
           .fileName = viewText(name, nameSize),

           .isNamedAsCheckpointShard = isNamedAsCheckpointShard};
  return toAddress(&hints);
}

// Opens a JSON object with the members of DetectionResult in js/src/detect/result.ts. An error is
// left in the context for takeError.
void writeResult(JsonResultWriter& json, const DetectionResult& result,
                 const DetectionHints& hints) {
  constexpr std::array kEncodings = {"binary", "text", "json"};
  json.open('{').text("encoding", kEncodings[std::to_underlying(result.encoding)]);
  json.open('[', "types");
  for (const MessageType* type : result.types) json.text({}, type->fullName);
  json.close(']');
  const auto writeFlag = [&](std::string_view key, bool isSet) {
    if (isSet) json.number(key, "true");
  };
  writeFlag("isUserType", !result.types.empty() && result.types[0]->schema == hints.userSchema);
  writeFlag("isCertain", result.isCertain);
  writeFlag("needsBuiltins", result.needsBuiltins);
  writeFlag("needsEcosystem", hints.ecosystem->isRequested);
  writeFlag("hasError", result.error.has_value());
  if (result.error) session.context.error = *result.error;
}

// The bytes of a literal go to the host output.
Address detectMessage(Address address) {
  const auto& hints = at<const DetectionHints>(address);
  const auto detected = detect::detectMessage(session.context, getHostInput(), hints);
  JsonResultWriter json;
  writeResult(json, detected.result, hints);
  if (detected.message) json.number("message", toAddress(detected.message));
  if (detected.literal) {
    json.text("literal", literals::getName(*detected.literal));
    getHostOutput().begin(detected.literalBytes.size());
    getHostOutput().write(asBytes(detected.literalBytes));
  }
  return json.close('}').finish();
}

Address probeFile(Address address, bool isNamedAsRecords) {
  const auto& hints = at<const DetectionHints>(address);
  const auto probe = detect::probeFile(session.context, getHostInput(), hints, isNamedAsRecords);
  JsonResultWriter json;
  writeResult(json, probe.result, hints);
  return json.number("kind", std::to_underlying(probe.kind)).close('}').finish();
}

// The input is the concatenation of `count` records, whose sizes are at `sizes`.
Address identifyRecords(Address address, Address sizes, uint32_t count) {
  Context& context = session.context;
  const auto& hints = at<const DetectionHints>(address);
  std::vector<Slice> sample;
  Range range;
  for (const uint32_t size : std::span(&at<const uint32_t>(sizes), count)) {
    range = {.position = range.end(), .size = size};
    sample.emplace_back(context.arena, range);
  }
  JsonResultWriter json;
  writeResult(json, detect::identifyRecords(context, sample, hints), hints);
  return json.close('}').finish();
}

// The columns are a header and the nodes. js/src/detect/show-unknown.ts names the header's words.
Address readUnknownMessage(Address input, uint32_t size, bool mayBeBinary) {
  Buffer& text = createTextBuffer();
  const auto message =
      detect::readUnknownMessage(session.context, viewText(input, size), mayBeBinary, text);
  if (!message) return 0;
  const std::array<Address, 3> header = {
      createTextResult(text.text()), message->isText,
      message->literal ? std::to_underlying(*message->literal) : UINT32_MAX};
  return createColumnsResult(header, message->nodes);
}

}  // namespace

EMSCRIPTEN_BINDINGS(detect) {
  emscripten::function("createDetectionHints", createDetectionHints);
  emscripten::function("detectMessage", detectMessage);
  emscripten::function("probeFile", probeFile);
  emscripten::function("identifyRecords", identifyRecords);
  emscripten::function("readUnknownMessage", readUnknownMessage);
}

}  // namespace tensorproto::bindings
