#include <emscripten/bind.h>

#include <optional>
#include <span>

#include "bindings/json_result_writer.h"
#include "bindings/session.h"
#include "dataset/encode_examples.h"
#include "dataset/feature_lines.h"
#include "dataset/narrow_float.h"
#include "dataset/print_features.h"
#include "interchange/csv_cell.h"

// A `kind` parameter is a FeatureKind.
namespace tensorproto::bindings {
namespace {

using dataset::ColumnView;
using dataset::FeatureKind;
using dataset::LineFeature;
using dataset::LineFeatures;

void writeHostOutput(const Buffer& buffer) {
  getHostOutput().begin(buffer.size());
  getHostOutput().write(asBytes(buffer.text()));
}

Address createColumnViews(uint32_t count) {
  return toAddress(session.context.arena.makeArray<ColumnView>(count).data());
}

// An array that the column lacks has the address 0.
void setColumnView(Address columns, uint32_t index, Address name, uint32_t nameSize, uint32_t kind,
                   bool isFeatureList, uint32_t stride, Address values, Address stringOffsets,
                   Address rowSplits, Address stepSplits, Address missing) {
  (&at<ColumnView>(columns))[index] = {
      .name = viewText(name, nameSize),
      .kind = static_cast<FeatureKind>(kind),
      .isFeatureList = isFeatureList,
      .stride = stride,
      .values = reinterpret_cast<const void*>(values),
      .stringOffsets = reinterpret_cast<const uint32_t*>(stringOffsets),
      .rowSplits = reinterpret_cast<const uint32_t*>(rowSplits),
      .stepSplits = reinterpret_cast<const uint32_t*>(stepSplits),
      .missing = reinterpret_cast<const uint8_t*>(missing)};
}

// Returns the number of rows that were encoded, and stores a Slice of their frames at `result`.
uint32_t encodeExamples(Address columns, uint32_t columnCount, uint32_t rowCount, Address result) {
  const std::span views(&at<const ColumnView>(columns), columnCount);
  Buffer& frames = createByteBuffer();
  rowCount = dataset::ExampleEncoder(session.context).appendRecords(views, rowCount, frames);
  at<Slice>(result) = Slice(frames.text());
  return rowCount;
}

void printFeatureLines(Address columns, uint32_t columnCount, uint32_t rowCount) {
  const std::span views(&at<const ColumnView>(columns), columnCount);
  Buffer& text = createByteBuffer();
  for (uint32_t row = 0; row < rowCount; ++row) dataset::printFeatureLine(views, row, text);
  writeHostOutput(text);
}

// Replaces the doubles at `values` by floats, up to the first error, and returns their count.
// `hasRounded` is the address of a bool.
uint32_t narrowDoubles(Address values, uint32_t count, bool isDeclared, Address hasRounded) {
  dataset::FloatNarrower narrower{.isDeclared = isDeclared, .hasRounded = at<bool>(hasRounded)};
  auto* bytes = &at<uint8_t>(values);
  for (uint32_t i = 0; i < count; ++i) {
    float result = 0;
    if (!narrower.narrow(session.context, load<double>(bytes + (i * sizeof(double))), result)) {
      return i;
    }
    store(bytes + (i * sizeof(float)), result);
  }
  at<bool>(hasRounded) = narrower.hasRounded;
  return count;
}

Address escapeCsvFormulas(Address text, uint32_t size) {
  Buffer& out = createTextBuffer();
  appendEscapedFormulas(out, viewText(text, size));
  return createTextResult(out.text());
}

Address unescapeCsvFormulas(Address text, uint32_t size) {
  return createTextResult(unescapeFormulas(createTextBuffer(), viewText(text, size)));
}

// The features of the JSON Lines that the next call reads.
std::optional<LineFeatures> lineFeatures;

void resetLineFeatures(bool excludesNew) { lineFeatures.emplace().excludesNew = excludesNew; }

void addLineFeature(Address name, uint32_t nameSize, bool isInFeatureLists, uint32_t kind,
                    bool isFeatureList, bool isDeclared, bool hasRounded) {
  LineFeature& feature = lineFeatures->get(viewText(name, nameSize), isInFeatureLists);
  feature.kind = static_cast<FeatureKind>(kind);
  feature.isFeatureList = isFeatureList;
  feature.isExcluded = false;
  feature.narrower = {.isDeclared = isDeclared, .hasRounded = hasRounded};
}

Address takeLineFeatures() {
  JsonResultWriter json;
  json.open('[');
  for (const LineFeature& feature : lineFeatures->list()) {
    if (feature.isExcluded || (feature.lastRecord == 0 && feature.statedKind == FeatureKind::kNone))
      continue;
    json.open('{').text("name", feature.name);
    json.number("isInFeatureLists", int{feature.isInFeatureLists});
    json.number("isFeatureList", int{feature.isFeatureList});
    json.number("kind", static_cast<int>(feature.kind));
    json.number("statedKind", static_cast<int>(feature.statedKind));
    json.number("hasNonFiniteName", int{feature.hasNonFiniteName});
    json.number("hasRounded", int{feature.narrower.hasRounded}).close('}');
  }
  lineFeatures.reset();
  return json.close(']').finish();
}

// These two return the features that the text has, as JSON.
Address surveyFeatureLines(Address text, uint32_t size) {
  const bool isValid =
      dataset::surveyFeatureLines(session.context, viewText(text, size), *lineFeatures);
  return isValid ? takeLineFeatures() : 0;
}

// The output is the frames.
Address encodeFeatureLines(Address text, uint32_t size) {
  Buffer& frames = createByteBuffer();
  if (!dataset::encodeFeatureLines(session.context, viewText(text, size), *lineFeatures, frames)) {
    return 0;
  }
  writeHostOutput(frames);
  return takeLineFeatures();
}

}  // namespace

EMSCRIPTEN_BINDINGS(tables) {
  emscripten::function("createColumnViews(count)", createColumnViews);
  emscripten::function(
      "setColumnView(columns, index, name, nameSize, kind, isFeatureList, stride, values, "
      "stringOffsets, rowSplits, stepSplits, missing)",
      setColumnView);
  emscripten::function("encodeExamples(columns, columnCount, rowCount, result)", encodeExamples);
  emscripten::function("printFeatureLines(columns, columnCount, rowCount)", printFeatureLines);
  emscripten::function("narrowDoubles(values, count, isDeclared, hasRounded)", narrowDoubles);
  emscripten::function("escapeCsvFormulas(text, size)", escapeCsvFormulas);
  emscripten::function("unescapeCsvFormulas(text, size)", unescapeCsvFormulas);
  emscripten::function("resetLineFeatures(excludesNew)", resetLineFeatures);
  emscripten::function(
      "addLineFeature(name, nameSize, isInFeatureLists, kind, isFeatureList, isDeclared, "
      "hasRounded)",
      addLineFeature);
  emscripten::function("surveyFeatureLines(text, size)", surveyFeatureLines);
  emscripten::function("encodeFeatureLines(text, size)", encodeFeatureLines);
}

}  // namespace tensorproto::bindings
