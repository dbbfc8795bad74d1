// The input is one line with a file name or a requested type name, followed by the file's content.
#include "detect/detect_message.h"
#include "detect/file_probe.h"
#include "detect/show_unknown.h"
#include "fuzz/support/target.h"
#include "support/core.h"

namespace tensorproto::test::fuzz::detection_target {
namespace {

using detect::DetectionHints;
using detect::DetectionResult;

void checkResult(const DetectionResult& result) {
  check(!result.needsBuiltins);
  if (result.error) checkError(*result.error);
}

void checkRecords(std::string_view input, const DetectionHints& hints) {
  TestCallContext call(input);
  const Slice sample[] = {call.external(), Slice(call.resident().first(input.size() / 2))};
  checkResult(
      detect::identifyRecords(call.context, std::span(sample, 1 + (input.size() % 2)), hints));
}

// JavaScript uses the nodes' offsets as string indexes, and their depths as stack indexes.
void checkFieldTree(std::string_view input) {
  TestCallContext call(input);
  Buffer text;
  const auto message = detect::readUnknownMessage(call.context, call.padded(), true, text);
  if (!message) {
    checkError(call.context.error);
    return;
  }
  for (const char c : text.text()) check(c == '\n' || (c >= ' ' && c <= '~'), {text.text()});
  uint32_t maxDepth = 0;
  for (const auto& [depth, nameStart, nameEnd, valueEnd] : message->nodes) {
    check(depth <= maxDepth && nameStart < nameEnd && nameEnd < text.size());
    check(valueEnd == 0 || text.text()[valueEnd] == '\n');
    maxDepth = valueEnd == 0 ? depth + 1 : depth;
  }
}

void runTarget(std::string_view input) {
  const std::string_view name = takeLine(input);
  const MessageType* type = core::getSchema().message(name);
  const DetectionHints hints{.builtins = &core::getSchema(), .type = type, .fileName = name};
  const bool isNamedAsRecords = name.ends_with("record");
  TestCallContext call(input);
  checkResult(detect::probeFile(call.context, call.external(), hints, isNamedAsRecords).result);
  const DetectionResult result = detect::detectMessage(call.context, call.external(), hints).result;
  checkResult(result);
  check(result.error.has_value() || !result.types.empty());
  // Ranking every type is slow, so only some inputs are also scored as records.
  if (type != nullptr || isNamedAsRecords) checkRecords(input, hints);
  checkFieldTree(input);
}

const Target kTarget("detection", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::detection_target
