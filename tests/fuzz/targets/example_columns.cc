// The input is one record, which is surveyed and then read as columns.
#include "dataset/columns.h"
#include "dataset/survey.h"
#include "fuzz/support/target.h"
#include "support/reference.h"
#include "support/test_call_context.h"
#include "support/wire.h"

namespace tensorproto::test::fuzz::example_columns_target {
namespace {

using namespace dataset;

constexpr uint32_t kRowCount = 3;
constexpr std::array<int64_t, 2> kVariableShape = {-1, -1};

// Returns the values and the offsets of each column, for `kRowCount` copies of `record`.
std::optional<std::vector<std::string>> readColumns(std::string_view record,
                                                    std::span<const ColumnSpec> specs) {
  Wire frames;
  for (uint32_t row = 0; row < kRowCount; ++row) {
    frames.rawFixed(record.size(), 8).rawFixed(0, 4).raw(record).rawFixed(0, 4);
  }
  TestCallContext call(frames);
  check(validateSpecs(call.context, specs));
  const std::optional columns = parseColumns(call.context, specs, kRowCount, true);
  if (!columns) {
    checkError(call.context.error);
    return std::nullopt;
  }
  std::vector<std::string> buffers;
  for (const ColumnData& column : *columns) {
    check(column.missing.size() == kRowCount);
    Output& output = call;
    output.begin(getValuesSize(column));
    writeValues(column, output);
    check(call.isOutputFull());
    buffers.push_back(call.output());
    buffers.emplace_back(asText(column.stringOffsets.bytes()));
    buffers.emplace_back(asText(column.rowSplits.bytes()));
    buffers.emplace_back(asText(column.innerRowSplits.bytes()));
  }
  return buffers;
}

// Writes the first row of the ragged columns `buffers` as a SequenceExample, with unpacked lists.
std::string writeFirstRow(std::span<const ColumnSpec> specs, std::span<const std::string> buffers) {
  Wire record;
  for (size_t i = 0; i < specs.size(); ++i) {
    const ColumnSpec& spec = specs[i];
    const std::string_view values = buffers[4 * i];
    const auto getOffset = [&](size_t buffer, size_t index) {
      return load<uint32_t>(&buffers[(4 * i) + buffer][4 * index]);
    };
    const auto writeFeature = [&](size_t start, size_t end) {
      Wire list;
      for (size_t j = start; j < end; ++j) {
        if (spec.kind == FeatureKind::kFloat) list.fixed32(1, load<uint32_t>(&values[4 * j]));
        if (spec.kind == FeatureKind::kInt64) list.varint(1, load<uint64_t>(&values[8 * j]));
        if (spec.kind != FeatureKind::kBytes) continue;
        list.bytes(1, values.substr(getOffset(1, j), getOffset(1, j + 1) - getOffset(1, j)));
      }
      return Wire().bytes(static_cast<uint32_t>(spec.kind), list).str();
    };
    Wire value;
    if (!spec.isFeatureList) value.raw(writeFeature(0, getOffset(2, 1)));
    for (size_t step = 0; spec.isFeatureList && step < getOffset(2, 1); ++step) {
      value.bytes(1, writeFeature(getOffset(3, step), getOffset(3, step + 1)));
    }
    record.bytes(spec.isFeatureList ? 2 : 1,
                 Wire().bytes(1, Wire().bytes(1, spec.key).bytes(2, value)));
  }
  return record.str();
}

void runTarget(std::string_view input) {
  TestCallContext call(input);
  Survey survey(call.context);
  if (!survey.addRecord(asBytes(call.padded()), "shard", 0, true)) {
    checkError(call.context.error);
    const ColumnSpec spec{
        .key = "id", .kind = FeatureKind::kInt64, .shape = {}, .defaultValue = {}};
    readColumns(input, {&spec, 1});
    return;
  }
  Buffer serialized;
  survey.serialize(serialized);
  Survey merged(call.context);
  check(merged.merge(asBytes(serialized.text())) && merged.merge(asBytes(serialized.text())));
  check(merged.getRecordCount() == 2);

  std::vector<ColumnSpec> inferredSpecs;
  std::vector<ColumnSpec> raggedSpecs;
  for (const auto& [name, feature, shape] : merged.inferColumns()) {
    ColumnSpec spec{.key = feature->name,
                    .kind = feature->first.kind,
                    .isFeatureList = feature->isFeatureList,
                    .shape = shape,
                    .defaultValue = {}};
    inferredSpecs.push_back(spec);
    spec.shape = std::span(kVariableShape).first(spec.isFeatureList ? 2 : 1);
    raggedSpecs.push_back(spec);
  }
  // The survey does not detect a varint that is too long.
  const std::optional ragged = readColumns(input, raggedSpecs);
  const std::optional inferred = readColumns(input, inferredSpecs);
  check(ragged.has_value() == inferred.has_value());
  if (!ragged || !inferred) return;
  for (size_t i = 0; i < ragged->size(); i += 4) check((*ragged)[i] == (*inferred)[i]);

  const std::string unpacked = writeFirstRow(raggedSpecs, *ragged);
  const std::optional packed = reference::reencode("tensorflow.SequenceExample", unpacked);
  check(readColumns(unpacked, raggedSpecs) == ragged);
  check(packed && readColumns(*packed, raggedSpecs) == ragged);
}

const Target kTarget("example-columns", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::example_columns_target
