#include <algorithm>

#include "base/sort.h"
#include "profile/timeline.h"

namespace tensorproto::profile {
namespace {

std::strong_ordering compareOps(const OpSummary& a, const OpSummary& b) {
  if (a.track->deviceIndex != b.track->deviceIndex) {
    return a.track->deviceIndex <=> b.track->deviceIndex;
  }
  const auto order = a.event->opName <=> b.event->opName;
  return order != 0 ? order : a.event->opType <=> b.event->opType;
}

std::partial_ordering compareTotals(const OpSummary& a, const OpSummary& b) {
  return a.totalDuration != b.totalDuration ? b.totalDuration <=> a.totalDuration
                                            : compareOps(a, b);
}

}  // namespace

std::vector<OpSummary> summarizeOps(const Timeline& timeline) {
  std::vector<OpSummary> executions;
  for (const Track& track : timeline) {
    for (const TraceEvent& event : track.events) {
      if (event.opName.empty()) continue;
      executions.push_back({&track, &event, 1, event.duration, event.duration});
    }
  }
  sortBy<compareOps>(std::span(executions));
  std::vector<OpSummary> ops;
  for (const OpSummary& execution : executions) {
    if (ops.empty() || compareOps(ops.back(), execution) != 0) {
      ops.push_back(execution);
      continue;
    }
    OpSummary& op = ops.back();
    ++op.count;
    op.totalDuration += execution.totalDuration;
    op.maxDuration = std::max(op.maxDuration, execution.maxDuration);
  }
  sortBy<compareTotals>(std::span(ops));
  return ops;
}

}  // namespace tensorproto::profile
