#include <algorithm>
#include <fstream>

#include "check.h"

using namespace tensorproto;
using enum ErrorCode;
using Int64s = std::vector<int64_t>;
using Offsets = std::vector<uint32_t>;

// Each record is a SequenceExample in text format, whose context is an Example's features.
static void writeShard(const std::filesystem::path& path, const std::vector<std::string>& records,
                       Compression compression = Compression::kNone) {
  std::filesystem::create_directories(path.parent_path());
  RecordWriter writer = RecordWriter::create(path, {.compression = compression}).value();
  for (const std::string& text : records) {
    writer.write(parseText("SequenceExample", text).value().encode()).value();
  }
  writer.close().value();
}

static std::string formatFeature(const std::string& name, const std::string& list) {
  return "feature { key: '" + name + "' value { " + list + " } } ";
}

static std::string formatRecord(int id, const std::string& otherFeatures = "") {
  const std::string list = "int64_list { value: " + std::to_string(id) + " }";
  return "context { " + formatFeature("id", list) + otherFeatures + "}";
}

static Result<std::vector<Batch>> collectBatches(BatchSequence sequence) {
  std::vector<Batch> batches;
  for (const Result<Batch>& batch : sequence) {
    if (!batch) return std::unexpected(batch.error());
    batches.push_back(*batch);
  }
  return batches;
}

static Int64s getInt64s(const Batch& batch, const std::string& name) {
  return {std::from_range, batch.columns.at(name).values.values<int64_t>().value()};
}

TEST(datasetBatchesSpanShards) {
  const std::string image(5000, 'x');
  const std::string names = formatFeature("names", "bytes_list { value: ['a', '" + image + "'] }");
  writeShard("data/train-00000-of-00003", {formatRecord(0, names), formatRecord(1)});
  writeShard("data/train-00001-of-00003", {});
  writeShard("data/train-00002-of-00003.gz", {formatRecord(2), formatRecord(3)},
             Compression::kGzip);
  std::ofstream("data/_SUCCESS").close();

  for (const char* source : {"data", "data/train-*", "data/train@3"}) {
    const auto batches = collectBatches(openDataset(source).value().readBatches(
                                            {.batchSize = 3, .markMissing = true}))
                             .value();
    check(batches.size() == 2 && batches[0].rowCount == 3, source);
    check(getInt64s(batches[0], "id") == Int64s{0, 1, 2} &&
          getInt64s(batches[1], "id") == Int64s{3});
    const Column& column = batches[0].columns.at("names");
    check(column.values.strings().value() == std::vector<std::string_view>{"a", image});
    check(column.rowSplits == Offsets{0, 2, 2, 2});
    check(column.missing == std::vector<uint8_t>{0, 1, 1});
  }
}

TEST(datasetFeatureListsAndDefaults) {
  writeShard("data/0", {formatRecord(1) + R"(feature_lists { feature_list { key: 'id' value {
      feature { int64_list { value: [1, 2] } } feature { int64_list { value: -3 } } } } })",
                        ""});
  const Dataset dataset({"data/0"});
  DatasetSpec spec = dataset.inferSpec().value();
  check(spec.at("id").shape == Int64s{-1} && spec.at("id_list").shape == Int64s{-1, -1});
  check(dataset.inferSpec({.sampleSize = 1}).value().at("id").shape.empty());

  spec["id"].shape = {};
  checkError(collectBatches(dataset.readBatches({.spec = spec})), kMissingField, "record 1");
  spec["id"].defaultValue = createTensor({}, std::array{-1.0F}).value();
  checkError(collectBatches(dataset.readBatches({.spec = spec})), kInvalidArgument, "int64");
  spec["id"].defaultValue = createTensor({}, Int64s{-1}).value();
  const Batch batch = collectBatches(dataset.readBatches({.spec = spec})).value().at(0);
  check(getInt64s(batch, "id") == Int64s{1, -1} && getInt64s(batch, "id_list") == Int64s{1, 2, -3});
  check(batch.columns.at("id_list").rowSplits == Offsets{0, 2, 2});
  check(batch.columns.at("id_list").innerRowSplits == Offsets{0, 2, 3});
}

TEST(datasetErrorsNameTheirCause) {
  writeShard("data/train-00000-of-00003", {formatRecord(0)});
  writeShard("data/train-00002-of-00003",
             {"", "context { " + formatFeature("id", "float_list {}") + "}"});
  checkError(openDataset("data"), kUnreadableFile, "\"data/train-00001-of-00003\" is missing");
  checkError(openDataset("other-*"), kUnreadableFile, "no shard matches");
  writeShard("data/train-00001-of-00003", {});
  checkError(openDataset("data").value().inferSpec(), kWrongType,
             "int64 in record 0 of \"data/train-00000-of-00003\", but float32 in record 1 of "
             "\"data/train-00002-of-00003\"");
  writeShard("data/test-00000-of-00001", {});
  checkError(openDataset("data"), kInvalidArgument, "not shards of one split");
}

TEST(datasetSkipsMalformedExamples) {
  RecordWriter writer = RecordWriter::create("malformed.tfrecord").value();
  writer.write(toBytes("\x0a\x7f")).value();
  writer.write(parseText("SequenceExample", formatRecord(7)).value().encode()).value();
  writer.close().value();
  checkError(collectBatches(Dataset({"malformed.tfrecord"}).readBatches()), kInvalidBinary,
             "record 0");
  int skippedCount = 0;
  const Dataset dataset({"malformed.tfrecord"},
                        {.onSkipped = [&](const SkippedRange&) { ++skippedCount; }});
  check(getInt64s(collectBatches(dataset.readBatches()).value().at(0), "id") == Int64s{7});
  check(skippedCount == 1);
}

TEST(datasetStatisticsMerge) {
  const std::string words = formatFeature("words", "bytes_list { value: ['a', 'b', 'b'] }");
  writeShard("statistics/first", {formatRecord(1, words), formatRecord(-4)});
  writeShard("statistics/second", {formatRecord(9)});
  const auto summarize = [](std::vector<std::filesystem::path> shards) {
    return Dataset(std::move(shards)).computeStatistics().value();
  };
  const DatasetStatistics whole = summarize({"statistics/first", "statistics/second"});
  const ValueDistribution& ids = whole.features.at("id").values;
  check(whole.recordCount == 3 && ids.mean == 2 && ids.minimum == FeatureNumber(int64_t{-4}));
  check(std::get<int64_t>(ids.percentiles.at(50)) == 1);
  const FeatureStatistics& feature = whole.features.at("words");
  check(feature.missingCount == 2 && std::get<std::string>(feature.topValues.at(0).value) == "b");

  std::vector parts = {summarize({"statistics/first"}).serialized,
                       summarize({"statistics/second"}).serialized};
  check(mergeStatistics(parts).value().serialized == whole.serialized);
  parts[1].pop_back();
  checkError(mergeStatistics(parts), kCorruptFile, "CRC-32C mismatch");
}
