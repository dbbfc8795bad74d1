#include <algorithm>

#include "profile/fields.h"
#include "profile/timeline.h"

namespace tensorproto::profile {
namespace {

// The field numbers of StepStats, DeviceStepStats and NodeExecStats.
constexpr uint32_t kDevStats = 1;
constexpr uint32_t kDevice = 1, kNodeStats = 2;
constexpr uint32_t kNodeName = 1, kStartMicros = 2, kEndRelMicros = 5, kTimelineLabel = 8;
constexpr uint32_t kStartNanos = 13, kEndRelNanos = 16;

// Returns the text before the first `separator`, and leaves the text after it in `text`.
std::string_view takeUntil(std::string_view& text, std::string_view separator) {
  const size_t end = std::min(text.find(separator), text.size());
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + separator.size(), text.size()));
  return taken;
}

// An executor's label is "node = Op(input, …)". A GPU kernel's node is "node:Op", and its label may
// have that between "@@" and "#". Returns the inputs.
std::string_view parseLabel(std::string_view label, bool isKernel, TraceEvent& event) {
  if (!isKernel && label.ends_with(')') && label.contains(" = ")) {
    takeUntil(label, " = ");
    label.remove_suffix(1);
    event.opType = takeUntil(label, "(");
    return label;
  }
  std::string_view name = event.opName;
  takeUntil(label, "@@");
  if (isKernel && label.contains('#')) name = takeUntil(label, "#");
  event.opName = takeUntil(name, ":");
  event.opType = takeUntil(name, ":");
  return {};
}

TraceEvent readNodeStats(Arena& arena, MessageRef node, bool isKernel, Buffer& arguments) {
  const auto getNumber = [&](uint32_t number) {
    return static_cast<double>(getInteger(node, number));
  };
  // At the magnitude of a Unix time, a double has no digits left for nanoseconds.
  const bool usesNanos = getNumber(kStartMicros) == 0 && getNumber(kStartNanos) != 0;
  TraceEvent event{.name = {},
                   .start = usesNanos ? getNumber(kStartNanos) / 1000 : getNumber(kStartMicros),
                   .duration = std::max(
                       usesNanos ? getNumber(kEndRelNanos) / 1000 : getNumber(kEndRelMicros), 0.0),
                   .opName = getText(node, kNodeName)};
  std::string_view inputs = parseLabel(getText(node, kTimelineLabel), isKernel, event);
  event.name = event.opType.empty() ? event.opName : event.opType;
  arguments.truncate(0);
  appendTextArgument(arguments, "name", event.opName);
  if (!event.opType.empty()) appendTextArgument(arguments, "op", event.opType);
  for (uint32_t i = 0; !inputs.empty(); ++i) {
    appendTextArgument(arguments, concat({"input", i}), takeUntil(inputs, ", "));
  }
  event.arguments = arena.copy(arguments.text());
  return event;
}

}  // namespace

Timeline readStepStats(Arena& arena, MessageRef stepStats) {
  Timeline timeline;
  Buffer arguments;
  const Children devices(stepStats, kDevStats);
  for (uint32_t deviceIndex = 0; deviceIndex < devices.size(); ++deviceIndex) {
    const std::string_view device = getText(devices[deviceIndex], kDevice);
    const bool isKernel = device.contains("/stream:") || device.contains("/memcpy");
    const Children nodes(devices[deviceIndex], kNodeStats);
    const std::span events = arena.makeArray<TraceEvent>(nodes.size());
    for (uint32_t i = 0; i < nodes.size(); ++i) {
      events[i] = readNodeStats(arena, nodes[i], isKernel, arguments);
    }
    timeline.push_back(
        {.device = device, .deviceIndex = deviceIndex, .name = "Ops", .events = events});
  }
  return timeline;
}

}  // namespace tensorproto::profile
