#include <emscripten/bind.h>

#include <utility>

#include "bindings/json_result_writer.h"
#include "bindings/session.h"
#include "dataset/columns.h"
#include "dataset/survey.h"
#include "records/frame_cursor.h"

// A function that reads records takes the input buffer as a sequence of verified frames.
namespace tensorproto::bindings {
namespace {

using namespace dataset;

// Reads the result of encodeSpec() in js/src/dataset/spec.ts.
std::span<const ColumnSpec> readSpecs(Address numberAddress, Address byteAddress) {
  const int64_t* numbers = &at<const int64_t>(numberAddress);
  const auto takeBytes = [&] {
    const auto size = static_cast<uint32_t>(*numbers++);
    return viewText(std::exchange(byteAddress, byteAddress + size), size);
  };
  const std::span specs = session.context.arena.makeArray<ColumnSpec>(*numbers++);
  for (ColumnSpec& spec : specs) {
    spec.key = takeBytes();
    spec.defaultValue = asBytes(takeBytes());
    spec.kind = static_cast<FeatureKind>(*numbers++);
    spec.isFeatureList = *numbers++ != 0;
    spec.shape = {numbers + 1, static_cast<size_t>(*numbers)};
    numbers += 1 + spec.shape.size();
  }
  return specs;
}

bool validateColumnSpecs(Address numbers, Address bytes) {
  return validateSpecs(session.context, readSpecs(numbers, bytes));
}

// Returns the address of one ColumnData for each spec.
Address parseRecordColumns(Address numbers, Address bytes, uint32_t rowCount, bool marksMissing) {
  const std::optional columns =
      parseColumns(session.context, readSpecs(numbers, bytes), rowCount, marksMissing);
  return columns ? toAddress(columns->data()) : 0;
}

void writeColumnValues(Address address) {
  const auto& column = at<const ColumnData>(address);
  getHostOutput().begin(getValuesSize(column));
  writeValues(column, getHostOutput());
}

bool validateExamples() {
  ExampleParser parser(session.context, ExampleParser::Mode::kDiscover);
  return forEachRecord(session.context,
                       [&](Bytes record) { return validateRecord(parser, record); });
}

Address createSurveyResult(const Survey& survey) {
  Buffer& out = createByteBuffer();
  survey.serialize(out);
  return createTextResult(out.text());
}

// Returns the serialized survey `state`, extended with the records.
Address surveyRecords(Address state, uint32_t stateSize, Address file, uint32_t fileSize,
                      double firstRecord, bool checksText) {
  Survey survey(session.context);
  survey.merge(asBytes(viewText(state, stateSize)));
  auto recordIndex = static_cast<uint64_t>(firstRecord);
  const bool isValid = forEachRecord(session.context, [&](Bytes record) {
    return survey.addRecord(record, viewText(file, fileSize), recordIndex++, checksText);
  });
  return isValid ? createSurveyResult(survey) : 0;
}

// On a type conflict, stores the index of the later record in the double at `conflictRecord`.
Address mergeSurveys(Address first, uint32_t firstSize, Address second, uint32_t secondSize,
                     double recordOffset, Address conflictRecord) {
  Survey survey(session.context);
  survey.merge(asBytes(viewText(first, firstSize)));
  if (survey.merge(asBytes(viewText(second, secondSize)), static_cast<uint64_t>(recordOffset))) {
    return createSurveyResult(survey);
  }
  at<double>(conflictRecord) = static_cast<double>(survey.getConflictRecord());
  return 0;
}

Address describeSurvey(Address state, uint32_t stateSize) {
  Survey survey(session.context);
  survey.merge(asBytes(viewText(state, stateSize)));
  JsonResultWriter json;
  json.open('{').number("recordCount", survey.getRecordCount()).open('[', "columns");
  for (const InferredColumn& column : survey.inferColumns()) {
    const FeatureSurvey& feature = *column.feature;
    json.open('{').text("name", column.name).text("key", feature.name);
    json.text("dtype", getDtypeName(feature.first.kind)).open('[', "shape");
    for (const int64_t size : column.shape) json.number({}, size);
    json.close(']');
    json.number("missingCount", survey.getRecordCount() - feature.presentCount);
    json.number("minCount", feature.minCount).number("maxCount", feature.maxCount);
    json.number("countDivisor", feature.countDivisor);
    json.number("isFeatureList", feature.isFeatureList).number("isText", feature.isText).close('}');
  }
  return json.close(']').close('}').finish();
}

}  // namespace

EMSCRIPTEN_BINDINGS(dataset_columns) {
  emscripten::function("validateColumnSpecs(numbers, bytes)", validateColumnSpecs);
  emscripten::function("parseRecordColumns(numbers, bytes, rowCount, marksMissing)",
                       parseRecordColumns);
  emscripten::function("writeColumnValues(column)", writeColumnValues);
  emscripten::function("validateExamples", validateExamples);
  emscripten::function("surveyRecords(state, stateSize, file, fileSize, firstRecord, checksText)",
                       surveyRecords);
  emscripten::function(
      "mergeSurveys(first, firstSize, second, secondSize, recordOffset, conflictRecord)",
      mergeSurveys);
  emscripten::function("describeSurvey(state, stateSize)", describeSurvey);
}

}  // namespace tensorproto::bindings
