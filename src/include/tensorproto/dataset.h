#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <generator>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tensorproto/records.h"
#include "tensorproto/statistics.h"
#include "tensorproto/tensor.h"

namespace tensorproto {

// How to read one feature of an Example or a SequenceExample.
struct FeatureSpec {
  // kFloat32, kInt64 or kString.
  DataType dtype = DataType::kInvalid;
  // The shape in one record. A first dimension of -1 varies, and allows the feature to be missing.
  // For a feature list, the first dimension is the steps, and is -1; the second may be -1 too.
  std::vector<int64_t> shape = {};
  bool isFeatureList = false;
  // The feature's name in the records, if that differs from the name of the column.
  std::optional<std::string> key = {};
  // Replaces a missing feature. A single value is repeated to fill a fixed shape.
  std::optional<Tensor> defaultValue = {};
};

// The features to read, by column name.
using DatasetSpec = std::map<std::string, FeatureSpec, std::less<>>;

// A feature's values in all rows of a batch.
struct Column {
  // A fixed shape gets a first dimension of `rowCount`. Otherwise the rows are concatenated along
  // their first dimension.
  Tensor values;
  // For a variable shape, `rowCount + 1` offsets into the first dimension, or into the steps.
  std::vector<uint32_t> rowSplits;
  // For a feature list whose steps vary in size, the offset of each step, and then the end.
  std::vector<uint32_t> innerRowSplits;
  // With `markMissing`, 1 for each row that lacks the feature, and otherwise 0.
  std::vector<uint8_t> missing;
};

struct Batch {
  size_t rowCount = 0;
  std::map<std::string, Column, std::less<>> columns;
};

struct InferSpecOptions {
  // Reads only the first records, up to this many.
  uint64_t sampleSize = UINT64_MAX;
};

struct ReadBatchesOptions {
  // By default, the result of inferSpec().
  std::optional<DatasetSpec> spec = {};
  // The number of rows in every batch but the last.
  uint32_t batchSize = 1024;
  bool markMissing = false;
};

// A single-pass range of batches. After an error it ends.
using BatchSequence = std::generator<Result<Batch>>;

// TFRecord files of Examples or SequenceExamples. Several threads may read it at once.
class Dataset {
 public:
  // Reads `shards` in the given order. With `onSkipped`, malformed Examples are skipped too.
  explicit Dataset(std::vector<std::filesystem::path> shards, RecordReaderOptions options = {})
      : shards_(std::move(shards)), options_(std::move(options)) {}

  [[nodiscard]] std::span<const std::filesystem::path> shards() const { return shards_; }

  // Returns the type and shape of each feature.
  [[nodiscard]] Result<DatasetSpec> inferSpec(const InferSpecOptions& options = {}) const;
  // Reads the features as columns, with the values of tf.io.parse_example. Batches span shards.
  // The result may outlive the dataset.
  [[nodiscard]] BatchSequence readBatches(ReadBatchesOptions options = {}) const;
  // Summarizes every feature, in one pass and bounded memory.
  [[nodiscard]] Result<DatasetStatistics> computeStatistics() const;

 private:
  std::vector<std::filesystem::path> shards_;
  RecordReaderOptions options_;
};

// Finds the shards of a file, a directory of one split, a glob or "name@N", in name order. A gap in
// their -00003-of-00016 numbering is an error.
[[nodiscard]] Result<Dataset> openDataset(const std::filesystem::path& source,
                                          RecordReaderOptions options = {});

}  // namespace tensorproto
