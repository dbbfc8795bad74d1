#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/numbers.h"
#include "base/sort.h"
#include "profile/fields.h"
#include "profile/timeline.h"

namespace tensorproto::profile {
namespace {

// The field numbers of XSpace, XPlane, XLine, XEvent, XStat and the two metadata messages.
constexpr uint32_t kPlanes = 1;
constexpr uint32_t kName = 2, kLines = 3, kEventMetadata = 4, kStatMetadata = 5;
constexpr uint32_t kTimestampNs = 3, kEvents = 4, kLineDisplayName = 11;
constexpr uint32_t kMetadataId = 1, kOffsetPs = 2, kDurationPs = 3, kStats = 4, kOccurrences = 5;
constexpr uint32_t kDouble = 2, kUint64 = 3, kInt64 = 4, kString = 5, kBytes = 6, kReference = 7;
constexpr uint32_t kDisplayName = 4, kMetadataStats = 5;

// A map from an id to its metadata message.
class MetadataMap {
 public:
  MetadataMap(Arena& arena, const Children& entries)
      : entries_(arena.makeArray<Entry>(entries.size())) {
    for (uint32_t i = 0; i < entries.size(); ++i) {
      const MessageRef entry = entries[i];
      entries_[i].id = getInteger(entry, 1);
      if (hasField(entry, 2)) entries_[i].value = entry.child(*entry.type().findByNumber(2));
    }
    sortBy<compareIds>(entries_);
  }

  // Returns the null handle for an unknown id.
  [[nodiscard]] MessageRef find(int64_t id) const {
    const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
    return found != entries_.end() && found->id == id ? found->value : MessageRef();
  }

 private:
  struct Entry {
    int64_t id;
    MessageRef value;
  };

  static std::strong_ordering compareIds(const Entry& a, const Entry& b) { return a.id <=> b.id; }

  std::span<Entry> entries_;
};

class PlaneReader {
 public:
  PlaneReader(Arena& arena, MessageRef plane)
      : arena_(arena),
        eventMetadata_(arena, {plane, kEventMetadata}),
        statMetadata_(arena, {plane, kStatMetadata}) {}

  std::span<TraceEvent> readEvents(MessageRef line, int64_t originNs, bool areOps) {
    const Children stored(line, kEvents);
    const std::span events = arena_.makeArray<TraceEvent>(stored.size());
    const auto lineStartNs = static_cast<int64_t>(
        static_cast<uint64_t>(getInteger(line, kTimestampNs)) - static_cast<uint64_t>(originNs));
    size_t count = 0;
    for (uint32_t i = 0; i < stored.size(); ++i) {
      // An aggregated event has no position in time.
      if (hasField(stored[i], kOccurrences)) continue;
      events[count++] = readEvent(stored[i], static_cast<double>(lineStartNs) * 1000, areOps);
    }
    return events.first(count);
  }

 private:
  TraceEvent readEvent(MessageRef stored, double lineStartPs, bool isOp) {
    const MessageRef metadata = eventMetadata_.find(getInteger(stored, kMetadataId));
    const std::string_view name = getText(metadata, kName);
    const std::string_view displayName = getText(metadata, kDisplayName);
    TraceEvent event{
        .name = displayName.empty() ? name : displayName,
        .start = (lineStartPs + static_cast<double>(getInteger(stored, kOffsetPs))) / 1e6,
        .duration =
            static_cast<double>(std::max<int64_t>(getInteger(stored, kDurationPs), 0)) / 1e6};
    arguments_.truncate(0);
    if (!displayName.empty()) appendTextArgument(arguments_, "long_name", name);
    hasOpStat_ = false;
    if (metadata) appendStats({metadata, kMetadataStats});
    appendStats({stored, kStats});
    event.arguments = arena_.copy(arguments_.text());

    // TensorFlow names the event of an op "node:Op". Other events are named "Class::Method".
    const size_t colon = name.find(':');
    const std::string_view type =
        name.substr(colon == std::string_view::npos ? name.size() : colon + 1);
    if (colon > 0 && isOpType(type) && !name.contains(' ')) {
      event.opName = name.substr(0, colon);
      event.opType = type;
    } else if (isOp || hasOpStat_) {
      event.opName = event.name;
    }
    return event;
  }

  static bool isOpType(std::string_view text) {
    return !text.empty() && !text.contains(':') &&
           (text[0] == '_' || (text[0] >= 'A' && text[0] <= 'Z'));
  }

  void appendStats(const Children& stats) {
    for (uint32_t i = 0; i < stats.size(); ++i) {
      const std::string_view key = getStatName(getInteger(stats[i], kMetadataId));
      hasOpStat_ |= key == "hlo_op" || key == "kernel_details";
      appendStat(key, stats[i]);
    }
  }

  [[nodiscard]] std::string_view getStatName(int64_t id) const {
    return getText(statMetadata_.find(id), kName);
  }

  void appendStat(std::string_view key, MessageRef stat) {
    std::array<char, kMaxNumberText> digits{};
    const char* end = nullptr;
    // JSON has no NaN, and its readers round an integer above 2^53, so these become strings.
    bool isJsonNumber = true;
    if (hasField(stat, kDouble)) {
      const auto value = std::bit_cast<double>(getInteger(stat, kDouble));
      isJsonNumber = std::isfinite(value);
      end = isJsonNumber ? printShortest(digits.data(), value) : printDouble(digits.data(), value);
    } else if (const bool isSigned = hasField(stat, kInt64); isSigned || hasField(stat, kUint64)) {
      const int64_t value = getInteger(stat, isSigned ? kInt64 : kUint64);
      const auto bits = static_cast<uint64_t>(value);
      isJsonNumber = (isSigned && value < 0 ? 0 - bits : bits) <= kMaxSafeInteger;
      end = printInteger(digits.data(), bits, isSigned);
    } else if (hasField(stat, kReference)) {
      appendTextArgument(arguments_, key, getStatName(getInteger(stat, kReference)));
    } else if (!hasField(stat, kBytes)) {
      appendTextArgument(arguments_, key, getText(stat, kString));
    }
    if (end == nullptr) return;
    const std::string_view number(digits.data(), end);
    if (!isJsonNumber) {
      appendTextArgument(arguments_, key, number);
      return;
    }
    appendArgumentKey(arguments_, key);
    arguments_.append(number);
    arguments_.append(',');
  }

  Arena& arena_;
  MetadataMap eventMetadata_;
  MetadataMap statMetadata_;
  Buffer arguments_;
  bool hasOpStat_ = false;
};

// Older profilers store Unix times, at whose magnitude a double cannot order short events.
int64_t findOriginNs(const Children& planes) {
  constexpr int64_t kMinUnixTimeNs = 1'000'000'000'000'000;
  int64_t earliest = INT64_MAX;
  for (uint32_t i = 0; i < planes.size(); ++i) {
    const Children lines(planes[i], kLines);
    for (uint32_t j = 0; j < lines.size(); ++j) {
      if (Children(lines[j], kEvents).size() == 0) continue;
      earliest = std::min(earliest, getInteger(lines[j], kTimestampNs));
    }
  }
  return earliest < kMinUnixTimeNs ? 0 : earliest;
}

}  // namespace

Timeline readXSpace(Arena& arena, MessageRef space) {
  Timeline timeline;
  const Children planes(space, kPlanes);
  const int64_t originNs = findOriginNs(planes);
  for (uint32_t planeIndex = 0; planeIndex < planes.size(); ++planeIndex) {
    PlaneReader reader(arena, planes[planeIndex]);
    const Children lines(planes[planeIndex], kLines);
    for (uint32_t i = 0; i < lines.size(); ++i) {
      const std::string_view name = getText(lines[i], kName);
      const std::string_view displayName = getText(lines[i], kLineDisplayName);
      timeline.push_back({.device = getText(planes[planeIndex], kName),
                          .deviceIndex = planeIndex,
                          .name = displayName.empty() ? name : displayName,
                          .allowsNesting = true,
                          .events = reader.readEvents(lines[i], originNs, name == "XLA Ops")});
    }
  }
  return timeline;
}

}  // namespace tensorproto::profile
