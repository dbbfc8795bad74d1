#include "tensorproto/dataset.h"

#include <algorithm>

#include "api/call.h"
#include "api/shard_records.h"
#include "api/span_input.h"
#include "api/tensor_state.h"
#include "dataset/columns.h"
#include "dataset/survey.h"
#include "records/frame.h"

namespace tensorproto {
namespace api {
namespace {

using dataset::FeatureKind;

FeatureKind getFeatureKind(DataType dtype) {
  const auto* found = std::ranges::find(kFeatureDtypes, dtype);
  return static_cast<FeatureKind>(found == kFeatureDtypes.end() ? 0
                                                                : found - kFeatureDtypes.begin());
}

void appendVarint(std::string& out, uint64_t value) {
  std::array<uint8_t, kMaxVarintSize> bytes{};
  out += asText({bytes.data(), writeVarint(bytes.data(), value)});
}

void appendDelimited(std::string& out, uint32_t number, std::string_view payload) {
  appendVarint(out, makeTag(number, WireType::kLength));
  appendVarint(out, payload.size());
  out += payload;
}

// Returns a serialized Feature. It has no kind if no feature can have the dtype of `tensor`.
std::string serializeFeature(const Tensor& tensor) {
  const FeatureKind kind = getFeatureKind(tensor.dtype());
  std::string list;
  if (kind == FeatureKind::kBytes) {
    for (const std::string_view value : tensor.strings().value()) appendDelimited(list, 1, value);
  } else if (kind == FeatureKind::kFloat) {
    appendDelimited(list, 1, asText(toBytes(tensor.bytes().value())));
  } else if (kind == FeatureKind::kInt64) {
    std::string run;
    for (const int64_t value : tensor.values<int64_t>().value()) appendVarint(run, value);
    appendDelimited(list, 1, run);
  }
  std::string feature;
  appendDelimited(feature, static_cast<uint32_t>(kind), list);
  return feature;
}

template <typename T>
std::vector<T> copyColumnBuffer(const dataset::ColumnBuffer& buffer) {
  return {reinterpret_cast<const T*>(buffer.begin), reinterpret_cast<const T*>(buffer.end)};
}

// Collects the records of one batch at a time, in frames whose checksums are not filled in.
class BatchReader {
 public:
  BatchReader(const Dataset& dataset, RecordReaderOptions readerOptions, ReadBatchesOptions options)
      : options_(std::move(options)),
        shards_(std::from_range, dataset.shards()),
        readerOptions_(std::move(readerOptions)) {}

  // Returns nothing at the end of the dataset.
  Result<std::optional<Batch>> readNext() {
    if (!position_) {
      if (Result<void> started = start(); !started) return std::unexpected(started.error());
    }
    frames_.clear();
    rows_.clear();
    // Advancing only when a record is needed keeps its error out of the preceding batch.
    while (rows_.size() < options_.batchSize && advance()) {
      const Result<ShardRecord>& record = **position_;
      if (!record) return std::unexpected(record.error());
      if (!addRecord(*record)) return std::unexpected(record->location.addTo(context_.error));
    }
    if (rows_.empty()) return std::nullopt;
    return parseBatch();
  }

 private:
  struct Row {
    uint32_t position;
    RecordLocation location;
  };
  using Records = std::generator<Result<ShardRecord>>;

  Result<void> start() {
    if (!setLimits(context_, readerOptions_.limits)) return takeError(context_);
    if (options_.batchSize == 0) return createError(kInvalidArgument, {"batchSize must not be 0"});
    if (!options_.spec) {
      // The pass that reads the batches reports the skipped records.
      RecordReaderOptions inferOptions = readerOptions_;
      if (inferOptions.onSkipped) inferOptions.onSkipped = [](const SkippedRange&) {};
      Result<DatasetSpec> inferred = Dataset(shards_, inferOptions).inferSpec();
      if (!inferred) return std::unexpected(inferred.error());
      options_.spec = std::move(*inferred);
    }
    for (const auto& [name, feature] : *options_.spec) {
      const std::string defaultValue =
          feature.defaultValue ? serializeFeature(*feature.defaultValue) : "";
      specs_.push_back({.key = feature.key ? *feature.key : name,
                        .kind = getFeatureKind(feature.dtype),
                        .isFeatureList = feature.isFeatureList,
                        .shape = feature.shape,
                        .defaultValue = asBytes(copyWithPadding(specArena_, defaultValue))});
      names_.push_back(name);
    }
    if (!validateSpecs(context_, specs_)) return takeError(context_);
    return {};
  }

  bool advance() {
    if (!position_) {
      position_ = records_.begin();
    } else if (*position_ != std::default_sentinel) {
      ++*position_;
    }
    return *position_ != std::default_sentinel;
  }

  bool addRecord(const ShardRecord& record) {
    const size_t position = frames_.size();
    const uint64_t size = position + kFrameOverhead + record.payload.size();
    if (size > kMaxMessageBytes) {
      return context_.fail(kLimitExceeded, {"the records of the batch have at least ", size,
                                            " bytes; expected at most ", kMaxMessageBytes});
    }
    frames_.resize(size);
    store<uint64_t>(&frames_[position], record.payload.size());
    copyBytes(&frames_[position + kFrameHeaderSize], record.payload);
    rows_.push_back({.position = static_cast<uint32_t>(position), .location = record.location});
    return true;
  }

  Result<std::optional<Batch>> parseBatch() {
    context_.reset();
    input_ = SpanInput(frames_);
    context_.input = &input_;
    const std::optional columns =
        parseColumns(context_, specs_, rows_.size(), options_.markMissing);
    if (!columns) {
      const auto row =
          std::ranges::find(rows_, context_.error.offset.value_or(UINT64_MAX), &Row::position);
      if (row == rows_.end()) return takeError(context_);
      return std::unexpected(row->location.addTo(context_.error));
    }
    Batch batch{.rowCount = rows_.size(), .columns = {}};
    for (size_t i = 0; i < specs_.size(); ++i) {
      batch.columns.emplace(names_[i], createColumn(specs_[i], (*columns)[i]));
    }
    return batch;
  }

  Column createColumn(const dataset::ColumnSpec& spec, const dataset::ColumnData& data) {
    std::vector rowSplits = copyColumnBuffer<uint32_t>(data.rowSplits);
    std::vector innerRowSplits = copyColumnBuffer<uint32_t>(data.innerRowSplits);
    const std::vector<uint32_t>& splits = innerRowSplits.empty() ? rowSplits : innerRowSplits;
    std::vector<int64_t> shape(1,
                               splits.empty() ? static_cast<int64_t>(rows_.size()) : splits.back());
    std::ranges::remove_copy(spec.shape, std::back_inserter(shape), -1);
    auto state = std::make_shared<TensorState>(TensorHeader{
        .dtype = findDtype(static_cast<int64_t>(getFeatureDtype(spec.kind))),
        .shape = shape,
        .elementCount = std::ranges::fold_left(shape, uint64_t{1}, std::multiplies())});
    TensorOutput output(*state, &input_);
    output.begin(data.stringOffsets.size() + getValuesSize(data));
    output.write(data.stringOffsets.bytes());
    writeValues(data, output);
    return {.values = Tensor(std::move(state)),
            .rowSplits = std::move(rowSplits),
            .innerRowSplits = std::move(innerRowSplits),
            .missing = copyColumnBuffer<uint8_t>(data.missing)};
  }

  ReadBatchesOptions options_;
  std::vector<std::filesystem::path> shards_;
  RecordReaderOptions readerOptions_;
  Records records_ = readShardRecords(shards_, readerOptions_);
  std::optional<std::ranges::iterator_t<Records>> position_;
  Arena specArena_;
  std::vector<dataset::ColumnSpec> specs_;
  std::vector<std::string_view> names_;
  Context context_;
  SpanInput input_;
  std::vector<uint8_t> frames_;
  std::vector<Row> rows_;
};

BatchSequence generateBatches(std::unique_ptr<BatchReader> reader) {
  for (;;) {
    Result<std::optional<Batch>> batch = catchOutOfMemory([&] { return reader->readNext(); });
    if (!batch) co_yield std::unexpected(batch.error());
    if (!batch || !*batch) co_return;
    co_yield std::move(**batch);
  }
}

}  // namespace
}  // namespace api

using namespace api;

Result<DatasetSpec> Dataset::inferSpec(const InferSpecOptions& options) const {
  return runCall(options_.limits, [&](Context& context) -> Result<DatasetSpec> {
    if (options.sampleSize == 0) return createError(kInvalidArgument, {"sampleSize must not be 0"});
    dataset::Survey survey(context);
    for (const Result<ShardRecord>& record : readShardRecords(shards_, options_)) {
      if (!record) return std::unexpected(record.error());
      const RecordLocation& location = record->location;
      if (!survey.addRecord(record->payload, location.file->native(), location.index, false)) {
        return std::unexpected(location.addTo(context.error));
      }
      if (survey.getRecordCount() == options.sampleSize) break;
    }
    DatasetSpec spec;
    for (const auto& [name, feature, shape] : survey.inferColumns()) {
      FeatureSpec& column = spec[std::string(name)];
      column.dtype = getFeatureDtype(feature->first.kind);
      column.shape.assign_range(shape);
      column.isFeatureList = feature->isFeatureList;
      if (name != feature->name) column.key = feature->name;
    }
    return spec;
  });
}

BatchSequence Dataset::readBatches(ReadBatchesOptions options) const {
  return generateBatches(std::make_unique<BatchReader>(*this, options_, std::move(options)));
}

}  // namespace tensorproto
