#pragma once

#include <cstdint>
#include <vector>

#include "records/reader.h"
#include "summary/hparams.h"
#include "summary/values.h"

// Indexes an event log one buffer at a time: the value of each scalar, and the location of every
// other value. The caller drives it as it does readRecordBatch().
namespace tensorproto::summary {

struct Point {
  int64_t step = 0;
  double wallTime = 0;
  union {
    double scalar = 0;
    // In the buffer: the serialized graph for kGraph, and the Summary.Value for other kinds.
    Range range;
  } content;
  // Indices into Scan::series, and into Scan::points for the previous point of that series.
  uint32_t seriesIndex = 0;
  uint32_t previousIndex = 0;
};

// The points of one tag and kind.
struct ScannedSeries {
  uint32_t tagIndex = 0;
  uint32_t pluginIndex = 0;
  ValueKind kind = ValueKind::kOmitted;
  // The DataType of scalars. It is DT_DOUBLE if they have several.
  uint32_t dtype = kFloat32;
  uint32_t pointCount = 0;
  uint32_t lastPointIndex = 0;
  // The index, plus 1, of another series of the same tag.
  uint32_t nextSeries = 0;
};

struct Scan {
  // In file order.
  std::vector<Point> points;
  std::vector<ScannedSeries> series;
  std::vector<Hparam> hparams;
  // Never kContinue. kCorrupt also reports an Event that is invalid; its valid values are kept.
  // With kEnd, a corrupt range that reaches the end of the file is not consumed, so that the scan
  // can resume once the writer has completed the record.
  RecordStatus status = RecordStatus::kEnd;
  uint64_t requiredSize = 0;
};

// Scans `context.input`, which starts at `state.offset`. `options.type` must be null.
Scan scanEvents(Context& context, const MessageType& eventType, TagTable& tags,
                RecordReaderState& state, const RecordReadOptions& options);

}  // namespace tensorproto::summary
