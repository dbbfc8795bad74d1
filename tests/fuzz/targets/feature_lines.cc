// The input is JSON Lines of features, and also a CSV cell.
#include "dataset/feature_lines.h"

#include "base/utf8.h"
#include "fuzz/support/target.h"
#include "interchange/csv_cell.h"
#include "records/frame.h"
#include "support/test_call_context.h"

namespace tensorproto::test::fuzz::feature_lines_target {
namespace {

void checkFrames(Bytes frames) {
  while (!frames.empty()) {
    check(frames.size() >= kFrameOverhead && isValidFrameHeader(frames.data()));
    const uint64_t size = load<uint64_t>(frames.data()) + kFrameOverhead;
    check(size <= frames.size());
    frames = frames.subspan(size);
  }
}

void checkLines(std::string_view text) {
  TestCallContext call(text);
  dataset::LineFeatures surveyed;
  if (!surveyFeatureLines(call.context, call.padded(), surveyed)) {
    checkError(call.context.error);
    return;
  }
  dataset::LineFeatures features;
  for (const dataset::LineFeature& feature : surveyed.list()) {
    dataset::LineFeature& copy = features.get(feature.name, feature.isInFeatureLists);
    const bool isNonFinite =
        feature.hasNonFiniteName && feature.kind == dataset::FeatureKind::kNone;
    copy.kind = isNonFinite ? dataset::FeatureKind::kFloat : feature.kind;
    copy.isFeatureList = feature.isFeatureList;
    copy.narrower.isDeclared = text.size() % 2 == 0;
  }
  Buffer frames;
  if (!encodeFeatureLines(call.context, call.padded(), features, frames)) {
    checkError(call.context.error);
  }
  checkFrames(asBytes(frames.text()));
}

void checkFormulaEscapes(std::string_view text) {
  Buffer escaped;
  Buffer unescaped;
  appendEscapedFormulas(escaped, text);
  check(unescapeFormulas(unescaped, escaped.text()) == text, {escaped.text()});
}

void runTarget(std::string_view input) {
  if (!getUtf16Length(input)) return;
  checkLines(input);
  checkFormulaEscapes(input);
}

const Target kTarget("feature-lines", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::feature_lines_target
