// The input is one record, which is read as an Event, an Example and a SequenceExample.
#include <algorithm>
#include <optional>
#include <utility>

#include "dataset/print_features.h"
#include "fuzz/support/checksum.h"
#include "fuzz/support/target.h"
#include "json/parse.h"
#include "message/decode.h"
#include "summary/scan.h"
#include "support/core.h"
#include "support/wire.h"

namespace tensorproto::test::fuzz::record_contents_target {
namespace {

using summary::ValueKind;

constexpr int kRepeatCount = 4;

// Returns the bytes of each scalar. It checks the counts that js/src/summary relies on.
std::string readScalars(std::string_view input, bool scalarsOnly, bool& isValid) {
  TestCallContext call(input);
  call.context.limits.maxTensorBytes = 1 << 20;
  const MessageRef event = decode(call.context, core::getType("tensorflow.Event"), call.external());
  if (!event) return {};
  summary::TagTable tags;
  summary::Contents contents;
  summary::appendEventValues(call.context, tags, event, scalarsOnly, contents);
  const auto& [values, numbers, blobs] = contents;
  std::string scalars;
  for (uint32_t numberEnd = 0, blobEnd = 0; const summary::LoggedValue& value : values) {
    if (value.kind == ValueKind::kInvalid) {
      checkError(call.context.error);
      isValid = false;
      break;
    }
    const uint32_t numberCount = value.numberEnd - std::exchange(numberEnd, value.numberEnd);
    const uint32_t blobCount = value.blobEnd - std::exchange(blobEnd, value.blobEnd);
    if (value.kind == ValueKind::kScalar) {
      check(numberCount == 2 && blobCount == 0);
      scalars.append(reinterpret_cast<const char*>(&numbers[numberEnd - 2]), 2 * sizeof(double));
    } else {
      check(!scalarsOnly);
      check(value.kind != ValueKind::kImage || numberCount == 2);
      check(value.kind != ValueKind::kHistogram || numberCount % 3 == 0);
      check(value.kind != ValueKind::kTensor || blobCount == 1);
    }
  }
  return scalars;
}

// Scans a log that has `event` several times, so that later values match earlier ones. Returns the
// bytes of each scalar, or nothing if the event is invalid.
std::optional<std::string> scanScalars(std::string_view event) {
  Wire length;
  length.rawFixed(event.size(), 8);
  Wire file;
  for (int i = 0; i < kRepeatCount; ++i) {
    file.raw(length.str()).rawFixed(computeReferenceChecksum(length.str()), 4);
    file.raw(event).rawFixed(computeReferenceChecksum(event), 4);
  }
  TestCallContext call(file.str());
  summary::TagTable tags;
  RecordReaderState state;
  const summary::Scan scan = summary::scanEvents(call.context, core::getType("tensorflow.Event"),
                                                 tags, state, {.endOffset = file.str().size()});
  check(std::ranges::equal(summary::TagTable(tags.getJournal()).getJournal(), tags.getJournal()));
  // viewInput() throws for a range that exceeds the input.
  for (const summary::Hparam& hparam : scan.hparams) {
    call.viewInput(hparam.name);
    call.viewInput(hparam.text);
  }
  std::string scalars;
  for (const summary::Point& point : scan.points) {
    if (scan.series.at(point.seriesIndex).kind == ValueKind::kScalar) {
      scalars.append(reinterpret_cast<const char*>(&point.content.scalar), sizeof(double));
    } else {
      call.viewInput(point.content.range);
    }
  }
  if (scan.status == RecordStatus::kEnd) return scalars;
  check(scan.status == RecordStatus::kCorrupt);
  checkError(call.context.error);
  return std::nullopt;
}

// The scanner does not clear a oneof, so the comparison uses the canonical encoding.
void checkScanner(std::string_view input) {
  scanScalars(input);
  const auto canonical = core::reencode("tensorflow.Event", input).value;
  const auto scanned = canonical ? scanScalars(*canonical) : std::nullopt;
  if (!scanned) return;
  TestCallContext call(*canonical);
  const MessageRef event = decode(call.context, core::getType("tensorflow.Event"), call.external());
  summary::TagTable tags;
  summary::Contents contents;
  for (int i = 0; i < kRepeatCount; ++i) {
    check(summary::appendEventValues(call.context, tags, event, true, contents));
  }
  std::string expected;
  for (size_t i = 0; i < contents.numbers.size(); i += 2) {
    expected.append(reinterpret_cast<const char*>(&contents.numbers[i]), sizeof(double));
  }
  check(*scanned == expected);
}

void checkFeaturesAreJson(std::string_view input, std::string_view typeName) {
  TestCallContext call(input);
  const MessageRef example = decode(call.context, core::getType(typeName), Slice(call.resident()));
  if (!example) return;
  Buffer json;
  if (!dataset::printFeatures(call.context, example, json)) {
    checkError(call.context.error);
    return;
  }
  TestCallContext parseCall(json.text());
  Source source(parseCall.context, parseCall.padded());
  check(checkJsonSyntax(parseCall.context, source), {json.text()});
}

void runTarget(std::string_view input) {
  bool isValid = true;
  const std::string scalars = readScalars(input, false, isValid);
  check(readScalars(input, true, isValid) == scalars || !isValid);
  checkScanner(input);
  checkFeaturesAreJson(input, "tensorflow.Example");
  checkFeaturesAreJson(input, "tensorflow.SequenceExample");
}

const Target kTarget("record-contents", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::record_contents_target
