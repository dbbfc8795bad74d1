#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "message/message.h"

// The common form of a session's step stats and a profiler's XSpace.
namespace tensorproto::profile {

struct TraceEvent {
  std::string_view name;
  // Both are in microseconds.
  double start = 0;
  double duration = 0;
  // The node and its op type. `opName` is empty for an event that is not the execution of an op.
  std::string_view opName = {};
  std::string_view opType = {};
  // The members of a JSON object, each followed by a comma.
  std::string_view arguments = {};
};

struct Track {
  std::string_view device;
  // The tracks of one device are adjacent, and have the same index.
  uint32_t deviceIndex = 0;
  std::string_view name;
  // Whether an event that lies within another is its child, as on a thread.
  bool allowsNesting = false;
  std::span<TraceEvent> events = {};
};

// Its strings and events are allocated in the arena, or belong to the message.
using Timeline = std::vector<Track>;

Timeline readStepStats(Arena& arena, MessageRef stepStats);
Timeline readXSpace(Arena& arena, MessageRef space);

// Appends the JSON of the Trace Event Format. It reorders the events of each track.
void printChromeTrace(const Timeline& timeline, Buffer& out);

struct OpSummary {
  const Track* track;
  // One of the executions.
  const TraceEvent* event;
  uint32_t count;
  double totalDuration;
  double maxDuration;
};

// Groups the executions of each op on each device. The result is sorted by descending total.
std::vector<OpSummary> summarizeOps(const Timeline& timeline);

}  // namespace tensorproto::profile
