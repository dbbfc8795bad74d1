#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/context.h"
#include "dataset/example_parser.h"
#include "statistics/distribution.h"
#include "statistics/frequent_values.h"
#include "statistics/image_format.h"

namespace tensorproto::statistics {

struct FeatureAccumulator {
  std::string name;
  bool isFeatureList = false;
  // It is kNone until an entry has a kind. `firstFile` and `firstRecord` locate that entry.
  dataset::FeatureKind kind = dataset::FeatureKind::kNone;
  std::string firstFile;
  uint64_t firstRecord = 0;

  // The number of values in each record that has the feature, or in each step of a feature list.
  Distribution valueCounts;
  // The number of steps in each record that has the feature list.
  Distribution stepCounts;
  // The numbers, or the lengths of the strings.
  Distribution values;
  FrequentValues strings;
  std::array<uint64_t, kImageFormats.size()> imageCounts{};

  // Returns the distribution that has one value for each record that has the feature.
  [[nodiscard]] const Distribution& getRecordCounts() const {
    return isFeatureList ? stepCounts : valueCounts;
  }
};

// Accumulates the statistics of Examples and SequenceExamples. Its serialized form is both the
// state between calls and the format that users store.
class Accumulator {
 public:
  explicit Accumulator(Context& context);
  Accumulator(const Accumulator&) = delete;
  Accumulator& operator=(const Accumulator&) = delete;
  ~Accumulator();

  // Restores a new accumulator from the output of save().
  bool load(Bytes serialized);
  void save(Buffer& out);

  // kPadding bytes after `record` must be readable. `file` and `recordIndex` are for errors.
  bool addRecord(Bytes record, std::string_view file, uint64_t recordIndex);
  // Processes the buffered values. Read the features only after this.
  void flush();
  // Adds the records of `other`, which must be flushed.
  bool merge(const Accumulator& other);
  // Returns the feature of `other` whose kind made merge() fail, or null.
  [[nodiscard]] const FeatureAccumulator* getConflictingFeature() const {
    return conflictingFeature_;
  }

  [[nodiscard]] uint64_t getRecordCount() const { return recordCount_; }
  [[nodiscard]] std::span<const std::unique_ptr<FeatureAccumulator>> getFeatures() const {
    return features_;
  }
  // Adds the feature, with no values, if it is new.
  FeatureAccumulator& getFeature(std::string_view name, bool isFeatureList);

 private:
  void addNewFeatures();
  void transfer(Archive& archive);
  bool addFeature(uint32_t key, Bytes serialized, std::string_view file, uint64_t recordIndex);
  bool setKind(FeatureAccumulator& feature, dataset::FeatureKind kind, std::string_view file,
               uint64_t recordIndex);

  Context& context_;
  // Its keys are the indices of `features_`.
  dataset::ExampleParser parser_;
  std::vector<std::unique_ptr<FeatureAccumulator>> features_;
  uint64_t recordCount_ = 0;
  Buffer decodedValues_;
  const FeatureAccumulator* conflictingFeature_ = nullptr;
};

}  // namespace tensorproto::statistics
