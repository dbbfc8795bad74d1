#include "summary/scan.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "base/utf8.h"
#include "message/decode.h"
#include "records/frame.h"
#include "summary/fields.h"
#include "tensor/fields.h"

namespace tensorproto::summary {
namespace {

enum class TaggedRunMetadataField : uint8_t { kTag = 1, kRunMetadata = 2 };

constexpr uint32_t kFloat64 = 2;
constexpr uint32_t kWallTimeFieldSize = 1 + sizeof(double);
// These two bound the capacity that is reserved for points, which can still grow.
constexpr uint32_t kMinScalarRecordSize = 40;
constexpr uint32_t kMaxReservedInputSize = 1 << 20;

// The rest of `input` from `start`.
class InputSuffix final : public Input {
 public:
  InputSuffix(Input& input, uint32_t start) : input_(input), start_(start) {}

  [[nodiscard]] uint32_t size() const override { return input_.size() - start_; }
  void read(Range range, uint8_t* to) override {
    input_.read({.position = start_ + range.position, .size = range.size}, to);
  }

 private:
  Input& input_;
  uint32_t start_;
};

// Matches the encodings that writers use for a float32 scalar, without building a message. Its
// functions return false for any other Summary.Value, which then takes the general path.
class FloatScalarMatcher {
 public:
  explicit FloatScalarMatcher(Reader& reader) : reader_(reader) {}

  bool matchValue(Range value) {
    TRY(forEachField(reader_, value, [this](uint32_t fieldTag, const WireField& field) {
      switch (fieldTag) {
        case makeFieldTag(ValueField::kTag):
          tag = field.payload();
          return true;
        case makeFieldTag(ValueField::kSimpleValue, WireType::kFixed32):
          pluginName = kScalarsPlugin;
          return setPosition(field);
        case makeFieldTag(ValueField::kTensor):
          return matchTensor(field.payload());
        case makeFieldTag(ValueField::kMetadata):
          return matchMetadata(field.payload());
        default:
          return false;
      }
    }));
    return valueCount_ == 1 && tag.size > 0;
  }

  Range tag;
  std::string_view pluginName;
  uint32_t floatPosition = 0;

 private:
  // The 4 bytes of the value end `field`.
  bool setPosition(const WireField& field) {
    floatPosition = field.end - sizeof(float);
    return ++valueCount_ == 1;
  }

  bool matchTensor(Range tensor) {
    uint64_t dtype = 0;
    TRY(valueCount_ == 0);
    TRY(forEachField(reader_, tensor, [&](uint32_t fieldTag, const WireField& field) {
      switch (fieldTag) {
        case makeFieldTag(TensorField::kDtype, WireType::kVarint):
          dtype = field.value;
          return true;
        case makeFieldTag(TensorField::kShape):
          return field.value == 0;
        case makeFieldTag(TensorField::kContent):
        case makeFieldTag(TensorField::kFloatVal):
          return field.value == 4 && setPosition(field);
        default:
          return false;
      }
    }));
    return dtype == kFloat32 && valueCount_ == 1;
  }

  bool matchMetadata(Range metadata) {
    bool hasName = false;
    pluginName = kScalarsPlugin;
    TRY(forEachChild(reader_, metadata, MetadataField::kPluginData, [&](Range plugin) {
      return forEachChild(reader_, plugin, PluginField::kName, [&](Range name) {
        hasName = true;
        return name.size == kScalarsPlugin.size() &&
               isEqualText(asText(reader_.view(name)), kScalarsPlugin);
      });
    }));
    return hasName;
  }

  Reader& reader_;
  uint32_t valueCount_ = 0;
};

// The Summary.Value of a float32 scalar. The next one of that tag has the same bytes, except for
// the float, and usually follows the same tag as this one did.
struct ScalarTemplate {
  std::string_view bytes;
  uint32_t floatOffset = 0;
  uint32_t nextSeriesIndex = 0;

  [[nodiscard]] bool matches(std::string_view other) const {
    const auto getPrefix = [this](std::string_view text) {
      return std::string_view(text.data(), floatOffset);
    };
    const auto getSuffix = [this](std::string_view text) {
      text.remove_prefix(floatOffset + sizeof(float));
      return text;
    };
    return isEqualText(getPrefix(bytes), getPrefix(other)) &&
           isEqualText(getSuffix(bytes), getSuffix(other));
  }
};

// One call of scanEvents().
class EventScanner {
 public:
  EventScanner(Context& context, const MessageType& eventType, TagTable& tags)
      : context_(context),
        valueType_(getValueType(eventType)),
        runMetadataType_(*getField(eventType, EventField::kTaggedRunMetadata).message),
        tags_(tags),
        reader_(context, Slice(context.arena, {.position = 0, .size = context.input->size()})) {}

  Scan scanBuffer(RecordReaderState& state, const RecordReadOptions& options) {
    const uint64_t bufferOffset = state.offset;
    scan_.points.reserve(std::min(reader_.size(), kMaxReservedInputSize) / kMinScalarRecordSize);
    do {
      scanBatch(state, options, static_cast<uint32_t>(state.offset - bufferOffset));
    } while (scan_.status == RecordStatus::kContinue);
    if (scan_.status == RecordStatus::kSkipped && state.phase == Phase::kFinished) {
      state = {.offset = state.corruptOffset,
               .recordIndex = state.recordIndex - 1,
               .corruptOffset = state.corruptOffset};
      scan_.status = RecordStatus::kEnd;
    }
    return std::move(scan_);
  }

 private:
  using Phase = RecordReaderState::Phase;

  // Binaryen inlines a function that has one direct caller. The engine would then optimize the rare
  // cases along with the hot loop, which takes longer than scanning a large log.
  template <typename Result, typename... Parameters>
  Result callOutOfLine(Result (EventScanner::*method)(Parameters...), Parameters... arguments) {
    const volatile auto opaqueMethod = method;
    return (this->*opaqueMethod)(arguments...);
  }

  void scanBatch(RecordReaderState& state, const RecordReadOptions& options, uint32_t start) {
    const RecordReaderState initialState = state;
    InputSuffix suffix(*context_.input, start);
    Input* const buffer = std::exchange(context_.input, &suffix);
    const RecordBatch batch = readRecordBatch(context_, state, options);
    context_.input = buffer;
    scan_.status = batch.status;
    scan_.requiredSize = batch.requiredSize;
    // A failed match of a scalar can overwrite the error of the batch.
    Error batchError = std::exchange(context_.error, {});
    for (size_t i = 0; i < batch.records.size(); ++i) {
      i += callOutOfLine(&EventScanner::scanPredictedEvents, batch.records.subspan(i), start);
      if (i == batch.records.size()) break;
      const Range record = batch.records[i];
      if (!callOutOfLine(&EventScanner::scanEvent, Range{.position = start + record.position,
                                                         .size = record.size})) [[unlikely]] {
        state = initialState;
        state.recordIndex += i;
        reportInvalidEvent(state, record);
        return;
      }
    }
    context_.error = std::move(batchError);
  }

  COLD void reportInvalidEvent(RecordReaderState& state, Range record) {
    state.corruptOffset = state.offset + record.position - kFrameHeaderSize;
    state.offset += record.end() + kFrameFooterSize;
    state.phase = Phase::kSkipped;
    scan_.status = RecordStatus::kCorrupt;
    Error& error = context_.error;
    if (valueError_) error = std::move(*valueError_);
    // The frame is complete, so a message that ends early does not indicate a truncated file.
    if (error.code == kTruncated) error.code = kInvalidBinary;
    error.reason = concat({"record ", state.recordIndex, ": ", error.reason});
    error.offset = state.corruptOffset;
  }

  // Returns the number of leading `records` that scanPredictedEvent() accepts.
  size_t scanPredictedEvents(std::span<const Range> records, uint32_t start) {
    size_t count = 0;
    for (const Range record : records) {
      if (!scanPredictedEvent({.position = start + record.position, .size = record.size})) break;
      ++count;
    }
    return count;
  }

  // Accepts an Event that is a wall time, a step, and a summary of the one predicted value.
  [[gnu::always_inline]] bool scanPredictedEvent(Range event) {
    TRY(event.size >= kWallTimeFieldSize && event.size < 0x80);
    // The padding of the window makes it safe to read the headers before their bounds are checked.
    const Bytes bytes = reader_.view(event);
    const uint8_t* next = bytes.data() + kWallTimeFieldSize;
    uint64_t step = 0;
    TRY(bytes[0] == makeFieldTag(EventField::kWallTime, WireType::kFixed64));
    if (*next == makeFieldTag(EventField::kStep, WireType::kVarint)) {
      next = readVarint(next + 1, step);
      TRY(next != nullptr);
    }
    const ptrdiff_t valueSize = bytes.data() + bytes.size() - next - 4;
    TRY(next[0] == makeFieldTag(EventField::kSummary) && next[1] == valueSize + 2);
    TRY(next[2] == makeFieldTag(SummaryField::kValue) && next[3] == valueSize);
    step_ = static_cast<int64_t>(step);
    wallTime_ = load<double>(&bytes[1]);
    return scanPredictedScalar(asText(bytes.last(next[3])));
  }

  bool scanEvent(Range event) {
    step_ = 0;
    wallTime_ = 0;
    // The step may follow the other fields, so they are scanned in a second pass.
    Range contents{.position = event.end()};
    TRY(forEachField(reader_, event, [&](uint32_t tag, const WireField& field) {
      if (tag == makeFieldTag(EventField::kWallTime, WireType::kFixed64)) {
        wallTime_ = std::bit_cast<double>(field.value);
      } else if (tag == makeFieldTag(EventField::kStep, WireType::kVarint)) {
        step_ = static_cast<int64_t>(field.value);
      } else if (field.number <= std::to_underlying(EventField::kStep)) [[unlikely]] {
        return failWrongType(field.number, field.type);
      } else {
        contents.position = std::min(contents.position, field.start);
        contents.size = field.end - contents.position;
      }
      return true;
    }));
    TRY(forEachField(reader_, contents, [this](uint32_t tag, const WireField& field) {
      if (tag != makeFieldTag(EventField::kSummary)) return scanGraph(tag, field.payload());
      return forEachChild(reader_, field.payload(), SummaryField::kValue, [this](Range value) {
        const bool isPredicted =
            value.size <= Window::kCapacity && scanPredictedScalar(asText(reader_.view(value)));
        if (!isPredicted && !scanFloatScalar(value)) callOutOfLine(&EventScanner::scanValue, value);
        return true;
      });
    }));
    return !valueError_;
  }

  COLD bool failWrongType(uint32_t number, WireType type) {
    return context_.fail(kWrongType, {"not an Event of a training log: field ", number,
                                      " has wire type ", std::to_underlying(type)});
  }

  [[gnu::always_inline]] bool scanPredictedScalar(std::string_view bytes) {
    const uint32_t index = templates_[previousSeriesIndex_].nextSeriesIndex;
    const ScalarTemplate& expected = templates_[index];
    TRY(bytes.size() == expected.bytes.size() && !bytes.empty() && expected.matches(bytes));
    addPoint(index).content.scalar = load<float>(&bytes[expected.floatOffset]);
    previousSeriesIndex_ = index;
    return true;
  }

  [[gnu::noinline]] bool scanFloatScalar(Range value) {
    FloatScalarMatcher matcher(reader_);
    TRY(matcher.matchValue(value));
    // The general path reports invalid UTF-8.
    const std::string_view tag = asText(reader_.view(matcher.tag));
    TRY(getUtf16Length(tag));
    const uint32_t tagIndex = tags_.internName(tag);
    const uint32_t pluginIndex = tags_.resolvePlugin(tagIndex, matcher.pluginName);
    TRY(tags_.getPlugin(pluginIndex) == Plugin::kScalars);
    const uint32_t index = findSeries(tagIndex, pluginIndex, ValueKind::kScalar, kFloat32);
    addPoint(index).content.scalar = load<float>(reader_.peek(matcher.floatPosition));
    if (templates_[index].bytes.size() != value.size) {
      templates_[index].bytes = context_.arena.copy(asText(reader_.view(value)));
      templates_[index].floatOffset = matcher.floatPosition - value.position;
    }
    templates_[std::exchange(previousSeriesIndex_, index)].nextSeriesIndex = index;
    return true;
  }

  // An invalid value does not affect the other values of its Event.
  COLD void scanValue(Range range) {
    if (const MessageRef message = decode(context_, valueType_, reader_.slice(range))) {
      const LoggedValue value = identifyValue(context_, tags_, message);
      if (indexValue(message, value, range)) return;
      context_.error.reason = concat({"\"", sanitizeText(tags_.getName(value.tagIndex)),
                                      "\" at step ", step_, ": ", context_.error.reason});
    }
    if (!valueError_) valueError_ = context_.error;
  }

  COLD bool indexValue(MessageRef message, const LoggedValue& value, Range range) {
    if (value.kind == ValueKind::kScalar) {
      Contents contents;
      TRY(appendValue(context_, message, value, contents));
      const auto dtype = static_cast<uint32_t>(contents.numbers[1]);
      addPoint(findSeries(value.tagIndex, value.pluginIndex, value.kind, dtype)).content.scalar =
          contents.numbers[0];
      return true;
    }
    if (tags_.getPlugin(value.pluginIndex) == Plugin::kHparams) return scanHparams(message);
    if (value.kind == ValueKind::kOmitted) return true;
    if (value.kind == ValueKind::kGraph) {
      const MessageRef tensor = findChild(message, ValueField::kTensor);
      range = getRange(tensor.list(getField(tensor, TensorField::kStringVal)).values()[0].slice);
    }
    addLocation(value.tagIndex, value.pluginIndex, value.kind, range);
    return true;
  }

  COLD bool scanHparams(MessageRef value) {
    const MessageRef metadata = findChild(value, ValueField::kMetadata);
    const MessageRef plugin = metadata ? findChild(metadata, MetadataField::kPluginData) : metadata;
    return !plugin ||
           appendHparams(reader_, getRange(getSlice(plugin, PluginField::kContent)), scan_.hparams);
  }

  // The tags and plugin names are TensorBoard's, except for those of a MetaGraphDef.
  COLD bool scanGraph(uint32_t fieldTag, Range payload) {
    if (fieldTag == makeFieldTag(EventField::kGraphDef)) {
      addGraph("__run_graph__", "graphs", payload);
    } else if (fieldTag == makeFieldTag(EventField::kMetaGraphDef)) {
      addGraph("__run_meta_graph__", "graph_meta_graph", payload);
    } else if (fieldTag == makeFieldTag(EventField::kTaggedRunMetadata)) {
      const MessageRef tagged = decode(context_, runMetadataType_, reader_.slice(payload));
      TRY(tagged);
      addGraph(getSlice(tagged, TaggedRunMetadataField::kTag).text(), "graph_tagged_run_metadata",
               getRange(getSlice(tagged, TaggedRunMetadataField::kRunMetadata)));
    }
    return true;
  }

  COLD void addGraph(std::string_view tag, std::string_view pluginName, Range range) {
    const uint32_t tagIndex = tags_.internName(tag);
    addLocation(tagIndex, tags_.internName(pluginName), ValueKind::kGraph, range);
  }

  COLD void addLocation(uint32_t tagIndex, uint32_t pluginIndex, ValueKind kind, Range range) {
    addPoint(findSeries(tagIndex, pluginIndex, kind, kFloat32)).content = {.range = range};
  }

  // A bytes field refers to the buffer, unless it is absent.
  static Range getRange(Slice bytes) { return bytes.isResident() ? Range() : bytes.range(); }

  // Returns the index of the series, which it adds if it is new.
  uint32_t findSeries(uint32_t tagIndex, uint32_t pluginIndex, ValueKind kind, uint32_t dtype) {
    uint32_t link = tagIndex < seriesByTag_.size() ? seriesByTag_[tagIndex] : 0;
    while (link != 0 && scan_.series[link - 1].kind != kind) {
      link = scan_.series[link - 1].nextSeries;
    }
    if (link == 0) [[unlikely]] {
      link = addSeries(
          {.tagIndex = tagIndex, .pluginIndex = pluginIndex, .kind = kind, .dtype = dtype});
    }
    ScannedSeries& series = scan_.series[link - 1];
    if (series.dtype != dtype) series.dtype = kFloat64;
    return link - 1;
  }

  [[gnu::always_inline]] Point& addPoint(uint32_t seriesIndex) {
    ScannedSeries& series = scan_.series[seriesIndex];
    ++series.pointCount;
    const uint32_t previousIndex = std::exchange(series.lastPointIndex, scan_.points.size());
    return scan_.points.emplace_back(Point{.step = step_,
                                           .wallTime = wallTime_,
                                           .content = {},
                                           .seriesIndex = seriesIndex,
                                           .previousIndex = previousIndex});
  }

  // Returns the index of the series, plus 1.
  COLD uint32_t addSeries(ScannedSeries series) {
    seriesByTag_.resize(tags_.getNameCount());
    series.nextSeries = std::exchange(seriesByTag_[series.tagIndex], scan_.series.size() + 1);
    scan_.series.push_back(series);
    templates_.resize(scan_.series.size());
    return scan_.series.size();
  }

  Context& context_;
  const MessageType& valueType_;
  const MessageType& runMetadataType_;
  TagTable& tags_;
  Reader reader_;
  Scan scan_;
  // The head of each tag's list of series, as in ScannedSeries::nextSeries.
  std::vector<uint32_t> seriesByTag_;
  // By series index. It is never empty, so that a prediction needs no bounds check.
  std::vector<ScalarTemplate> templates_{1};
  // The series of the most recent float32 scalar.
  uint32_t previousSeriesIndex_ = 0;
  // The step, wall time and first invalid value of the current Event.
  int64_t step_ = 0;
  double wallTime_ = 0;
  std::optional<Error> valueError_;
};

}  // namespace

Scan scanEvents(Context& context, const MessageType& eventType, TagTable& tags,
                RecordReaderState& state, const RecordReadOptions& options) {
  return EventScanner(context, eventType, tags).scanBuffer(state, options);
}

}  // namespace tensorproto::summary
