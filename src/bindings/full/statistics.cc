#include <emscripten/bind.h>

#include <cmath>

#include "base/base64.h"
#include "base/numbers.h"
#include "bindings/json_result_writer.h"
#include "bindings/session.h"
#include "records/frame_cursor.h"
#include "statistics/accumulator.h"
#include "statistics/compare.h"
#include "statistics/describe.h"

// A state is serialized statistics. js/src/dataset/statistics calls these functions.
namespace tensorproto::bindings {
namespace {

using namespace statistics;

Address saveState(Accumulator& accumulator) {
  Buffer& out = createByteBuffer();
  accumulator.save(out);
  return createTextResult(out.text());
}

// `states` is a list of Slices.
Bytes getState(Address states, size_t index) { return (&at<const Slice>(states))[index].bytes(); }

bool loadFlushedState(Accumulator& accumulator, Address states, size_t index) {
  TRY(accumulator.load(getState(states, index)));
  accumulator.flush();
  return true;
}

// Adds the frames of the input buffer to one state.
Address addToStatistics(Address states, Address file, uint32_t fileSize, double firstRecord) {
  Accumulator accumulator(session.context);
  auto recordIndex = static_cast<uint64_t>(firstRecord);
  const bool isValid =
      accumulator.load(getState(states, 0)) && forEachRecord(session.context, [&](Bytes record) {
        return accumulator.addRecord(record, viewText(file, fileSize), recordIndex++);
      });
  return isValid ? saveState(accumulator) : 0;
}

// Adds `recordOffset` to the record indices of one state.
Address offsetStatisticsRecords(Address states, double recordOffset) {
  Accumulator accumulator(session.context);
  if (!accumulator.load(getState(states, 0))) return 0;
  for (const auto& feature : accumulator.getFeatures()) {
    if (feature->kind == dataset::FeatureKind::kNone) continue;
    feature->firstRecord += static_cast<uint64_t>(recordOffset);
  }
  return saveState(accumulator);
}

// Returns the `file` and `record` of the first entry of `feature`, as JSON.
Address createLocationResult(const FeatureAccumulator& feature) {
  JsonResultWriter json;
  json.open('{').number("record", feature.firstRecord);
  if (!feature.firstFile.empty()) json.text("file", feature.firstFile);
  // takeError() reuses the buffer of `json`.
  const Slice text = at<const Slice>(json.close('}').finish());
  return createTextResult(session.context.arena.copy(text.text()));
}

// The first state is continued, so merging in several calls has the same result as in one.
// A type conflict stores the address of its location result at `conflictLocation`.
Address mergeStatistics(Address states, uint32_t stateCount, Address conflictLocation) {
  Accumulator total(session.context);
  if (stateCount > 0 && !loadFlushedState(total, states, 0)) return 0;
  for (uint32_t i = 1; i < stateCount; ++i) {
    Accumulator part(session.context);
    if (loadFlushedState(part, states, i) && total.merge(part)) continue;
    if (const FeatureAccumulator* feature = total.getConflictingFeature()) {
      at<Address>(conflictLocation) = createLocationResult(*feature);
    }
    return 0;
  }
  return saveState(total);
}

// Numbers are strings, since JSON has no int64 and no infinity.
void writeDouble(JsonResultWriter& json, std::string_view key, double value) {
  char text[kMaxNumberText];
  if (std::isfinite(value)) {
    json.text(key, {text, printShortest(text, value)});
  } else {
    json.text(key, value < 0 ? "-Infinity" : "Infinity");
  }
}

void writeKey(JsonResultWriter& json, std::string_view name, const Distribution& distribution,
              uint64_t key) {
  if (distribution.isFloat()) {
    writeDouble(json, name, decodeFloatKey(key));
  } else {
    json.text(name, concat({decodeInt64Key(key)}));
  }
}

void writeDistribution(JsonResultWriter& json, std::string_view name,
                       const Distribution& distribution) {
  const Totals& totals = distribution.getTotals();
  json.open('{', name)
      .number("count", totals.count)
      .number("nanCount", totals.nanCount)
      .number("zeroCount", totals.zeroCount)
      .number("positiveInfinityCount", totals.positiveInfinityCount)
      .number("negativeInfinityCount", totals.negativeInfinityCount);
  writeDouble(json, "rankError", distribution.getRankError());
  if (totals.moments.count > 0) {
    writeDouble(json.open('[', "moments"), {}, totals.moments.getMean());
    writeDouble(json, {}, totals.moments.getVariance());
    json.close(']');
  }
  if (const auto figures = describeSketch(session.context.arena, distribution)) {
    writeKey(json.open('[', "range"), {}, distribution, totals.minKey);
    writeKey(json, {}, distribution, totals.maxKey);
    json.close(']').open('{', "percentiles");
    for (size_t i = 0; i < kPercentiles.size(); ++i) {
      writeKey(json, concat({kPercentiles[i]}), distribution, figures->quantileKeys[i]);
    }
    writeDouble(json.close('}').open('[', "binRange"), {}, figures->binStart);
    writeDouble(json, {}, figures->binEnd);
    json.close(']').open('[', "binCounts");
    for (const uint64_t count : figures->binCounts) json.number({}, count);
    json.close(']');
  }
  json.close('}');
}

void writeTopValues(JsonResultWriter& json, const FeatureAccumulator& feature) {
  const auto top = findTopValues(session.context.arena, feature);
  if (!top) return;
  json.number("distinctCount", top->distinctCount)
      .number("countError", feature.strings.getCountError())
      .open('[', "topValues");
  for (const TopValue& value : top->values) {
    json.open('{').number("count", value.count);
    if (feature.kind == dataset::FeatureKind::kBytes) {
      Buffer base64;
      appendBase64(base64, asBytes(value.prefix));
      json.text("value", base64.text()).number("length", value.length);
    } else {
      writeKey(json, "value", feature.values, value.key);
    }
    json.close('}');
  }
  json.close(']');
}

Address describeStatistics(Address states) {
  Accumulator accumulator(session.context);
  if (!loadFlushedState(accumulator, states, 0)) return 0;
  JsonResultWriter json;
  json.open('{').number("recordCount", accumulator.getRecordCount()).open('[', "features");
  for (const FeatureAccumulator* feature : listTypedFeatures(session.context.arena, accumulator)) {
    json.open('{').text("name", feature->name).text("dtype", getDtypeName(feature->kind));
    writeDistribution(json, "values", feature->values);
    writeDistribution(json, "valueCounts", feature->valueCounts);
    if (feature->isFeatureList) writeDistribution(json, "stepCounts", feature->stepCounts);
    writeTopValues(json, *feature);
    json.open('{', "imageCounts");
    for (size_t i = 0; i < kImageFormats.size(); ++i) {
      if (feature->imageCounts[i] > 0) json.number(kImageFormats[i], feature->imageCounts[i]);
    }
    json.close('}').close('}');
  }
  return json.close(']').close('}').finish();
}

Address findStatisticsShifts(Address states, double threshold) {
  Accumulator a(session.context);
  Accumulator b(session.context);
  if (!loadFlushedState(a, states, 0) || !loadFlushedState(b, states, 1)) return 0;
  JsonResultWriter json;
  json.open('[');
  for (const Shift& shift : findShifts(a, b, threshold)) {
    json.open('{')
        .text("name", shift.feature->name)
        .number("isFeatureList", int{shift.feature->isFeatureList})
        .text("statistic", shift.statistic);
    writeDouble(json, "distance", shift.distance);
    json.close('}');
  }
  return json.close(']').finish();
}

// Returns an empty text for a value that is not an image.
Address getImageFormat(Address value, uint32_t size) {
  const auto format = detectImageFormat(viewText(value, size));
  return createTextResult(format ? kImageFormats[*format] : "");
}

}  // namespace

EMSCRIPTEN_BINDINGS(statistics) {
  emscripten::function("addToStatistics(states, file, fileSize, firstRecord)", addToStatistics);
  emscripten::function("offsetStatisticsRecords(states, recordOffset)", offsetStatisticsRecords);
  emscripten::function("mergeStatistics(states, stateCount, conflictLocation)", mergeStatistics);
  emscripten::function("describeStatistics(states)", describeStatistics);
  emscripten::function("findStatisticsShifts(states, threshold)", findStatisticsShifts);
  emscripten::function("getImageFormat(value, size)", getImageFormat);
}

}  // namespace tensorproto::bindings
