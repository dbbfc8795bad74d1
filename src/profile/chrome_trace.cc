#include <algorithm>
#include <functional>
#include <utility>

#include "base/numbers.h"
#include "base/sort.h"
#include "json/quote.h"
#include "profile/timeline.h"

namespace tensorproto::profile {
namespace {

// A parent precedes its children.
std::partial_ordering compareEventTimes(const TraceEvent& a, const TraceEvent& b) {
  if (a.start != b.start) return a.start <=> b.start;
  if (a.duration != b.duration) return b.duration <=> a.duration;
  return a.name != b.name ? a.name <=> b.name : a.arguments <=> b.arguments;
}

// A viewer drops an event that partly overlaps another on its thread, so a track is split into
// lanes. Events must be added in the order of compareEventTimes.
class LaneAllocator {
 public:
  explicit LaneAllocator(bool allowsNesting) : allowsNesting_(allowsNesting) {}

  uint32_t assignLane(const TraceEvent& event) {
    // Half a picosecond absorbs the rounding of the sum.
    constexpr double kTolerance = 5e-7;
    const double end = event.start + event.duration;
    while (!openEnds_.empty() && openEnds_.back() <= event.start + kTolerance) openEnds_.pop_back();
    if (openEnds_.empty() || (allowsNesting_ && end <= openEnds_.back() + kTolerance)) {
      openEnds_.push_back(end);
      return 0;
    }
    if (!lanes_.empty() && lanes_.front().first <= event.start) {
      std::ranges::pop_heap(lanes_, std::greater{});
    } else {
      lanes_.emplace_back(0, lanes_.size() + 1);
    }
    const uint32_t lane = lanes_.back().second;
    lanes_.back().first = end;
    std::ranges::push_heap(lanes_, std::greater{});
    return lane;
  }

 private:
  bool allowsNesting_;
  // The end times of the nested events on lane 0.
  std::vector<double> openEnds_;
  // The end time and the index of every other lane, as a heap with the earliest end first.
  std::vector<std::pair<double, uint32_t>> lanes_;
};

class TracePrinter {
 public:
  explicit TracePrinter(Buffer& out) : out_(out) {}

  void printTrack(const Track& track) {
    if (track.events.empty()) return;
    // Process and thread 0 are the idle task in Perfetto.
    if (std::exchange(processId_, track.deviceIndex + 1) != track.deviceIndex + 1) {
      printName("process_name", threadCount_ + 1, track.device);
    }
    sortBy<compareEventTimes>(track.events);
    LaneAllocator allocator(track.allowsNesting);
    const uint32_t firstThreadId = threadCount_ + 1;
    for (const TraceEvent& event : track.events) {
      const uint32_t threadId = firstThreadId + allocator.assignLane(event);
      if (threadId > threadCount_) printName("thread_name", ++threadCount_, track.name);
      startEvent('X', threadId, event.name);
      if (!event.opName.empty()) out_.append(R"(,"cat":"Op")");
      printNumber(R"(,"ts":)", event.start);
      printNumber(R"(,"dur":)", event.duration);
      out_.append(R"(,"args":{)");
      if (!event.arguments.empty())
        out_.append(event.arguments.substr(0, event.arguments.size() - 1));
      out_.append("}}");
    }
  }

 private:
  void startEvent(char phase, uint32_t threadId, std::string_view name) {
    out_.append(std::exchange(isFirst_, false) ? "\n" : ",\n");
    out_.append(R"({"ph":")");
    out_.append(phase);
    printNumber(R"(","pid":)", processId_);
    printNumber(R"(,"tid":)", threadId);
    out_.append(R"(,"name":)");
    appendJsonString(out_, name);
  }

  void printName(std::string_view kind, uint32_t threadId, std::string_view name) {
    startEvent('M', threadId, kind);
    out_.append(R"(,"args":{"name":)");
    appendJsonString(out_, name);
    out_.append("}}");
  }

  void printNumber(std::string_view prefix, double value) {
    out_.append(prefix);
    out_.advanceTo(printShortest(out_.reserve(kMaxNumberText), value));
  }

  Buffer& out_;
  uint32_t processId_ = 0;
  uint32_t threadCount_ = 0;
  bool isFirst_ = true;
};

}  // namespace

void printChromeTrace(const Timeline& timeline, Buffer& out) {
  out.append(R"({"displayTimeUnit":"ns","traceEvents":[)");
  TracePrinter printer(out);
  for (const Track& track : timeline) printer.printTrack(track);
  out.append("\n]}\n");
}

}  // namespace tensorproto::profile
