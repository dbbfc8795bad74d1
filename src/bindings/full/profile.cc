#include <emscripten/bind.h>

#include "bindings/columns.h"
#include "bindings/text_column.h"
#include "profile/timeline.h"

namespace tensorproto::bindings {
namespace {

// `message` is a StepStats or an XSpace.
profile::Timeline readTimeline(Address type, Address message, bool isXSpace) {
  return (isXSpace ? profile::readXSpace : profile::readStepStats)(session.context.arena,
                                                                   viewMessage(type, message));
}

Address printChromeTrace(Address type, Address message, bool isXSpace) {
  Buffer& out = createTextBuffer();
  profile::printChromeTrace(readTimeline(type, message, isXSpace), out);
  return createTextResult(out.text());
}

// For each op, the result has three numbers and three texts.
Address summarizeOps(Address type, Address message, bool isXSpace) {
  const profile::Timeline timeline = readTimeline(type, message, isXSpace);
  std::vector<double> numbers;
  TextColumn texts;
  for (const profile::OpSummary& op : profile::summarizeOps(timeline)) {
    for (const double number : {static_cast<double>(op.count), op.totalDuration, op.maxDuration}) {
      numbers.push_back(number);
    }
    for (const auto text : {op.event->opName, op.event->opType, op.track->device}) texts.add(text);
  }
  return createColumnsResult(numbers, texts.bytes, texts.ends);
}

}  // namespace

EMSCRIPTEN_BINDINGS(profile) {
  emscripten::function("printChromeTrace(type, message, isXSpace)", printChromeTrace);
  emscripten::function("summarizeOps(type, message, isXSpace)", summarizeOps);
}

}  // namespace tensorproto::bindings
