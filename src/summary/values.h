#pragma once

#include <cstdint>
#include <vector>

#include "message/message.h"
#include "summary/tag_table.h"

// Interprets the summaries of an event log, as TensorFlow 1, TensorFlow 2 and PyTorch write them.
namespace tensorproto::summary {

// Each kind says which `numbers` and `blobs` a value of it appends.
enum class ValueKind : uint32_t {
  // Numbers: the value, and its DataType.
  kScalar,
  // Numbers: width and height. Blobs: the encoded images.
  kImage,
  // Numbers: the left edge, right edge and count of each bucket.
  kHistogram,
  // Numbers: the shape. Blobs: the strings.
  kText,
  // Blobs: the encoded clips.
  kAudio,
  // Blobs: the serialized TensorProto.
  kTensor,
  // These two are read as kTensor. The first has 6 rows, with a column for each threshold.
  kPrCurve,
  // One string: a serialized graph.
  kGraph,
  // The value has no content.
  kOmitted,
  // `context.error` describes the value.
  kInvalid,
};

// DT_FLOAT, the DataType of `simple_value`.
inline constexpr uint32_t kFloat32 = 1;

// One Summary.Value of an Event.
struct LoggedValue {
  int64_t step = 0;
  double wallTime = 0;
  // Indices of names in the TagTable.
  uint32_t tagIndex = 0;
  uint32_t pluginIndex = 0;
  ValueKind kind = ValueKind::kOmitted;
  // The end indices of its content in Contents::numbers and Contents::blobs.
  uint32_t numberEnd = 0;
  uint32_t blobEnd = 0;
};

struct Contents {
  std::vector<LoggedValue> values;
  std::vector<double> numbers;
  std::vector<Slice> blobs;
};

// Returns the tag, plugin and kind of a Summary.Value, without decoding its content.
LoggedValue identifyValue(Context& context, TagTable& tags, MessageRef value);

// Appends `value`, the result of identifyValue(), and its content. Its kind must not be kOmitted.
// On failure, it is appended as kInvalid.
bool appendValue(Context& context, MessageRef message, LoggedValue value, Contents& contents);

// Appends the values of one Event, up to and including the first invalid one.
bool appendEventValues(Context& context, TagTable& tags, MessageRef event, bool scalarsOnly,
                       Contents& contents);

}  // namespace tensorproto::summary
