#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "dataset/example_parser.h"

namespace tensorproto::dataset {

// A record in which a feature has a certain kind. `file` is empty if the source has no name.
struct KindOccurrence {
  FeatureKind kind = FeatureKind::kNone;
  std::string_view file = {};
  uint64_t record = 0;
};

// Records the error for a feature whose kind differs between two records, and returns false.
COLD bool failTypeConflict(Context& context, std::string_view name, bool isFeatureList,
                           const KindOccurrence& first, const KindOccurrence& second);

struct FeatureSurvey {
  std::string_view name = {};
  // The first record in which the feature has a kind.
  KindOccurrence first = {};
  uint64_t presentCount = 0;
  // These describe the value counts of the records that have the feature, or of the steps.
  uint32_t minCount = UINT32_MAX;
  uint32_t maxCount = 0;
  uint32_t countDivisor = 0;
  bool isFeatureList = false;
  // False if a value was checked and is not UTF-8.
  bool isText = true;
};

// A feature that has a kind, and the column that holds it in every record.
struct InferredColumn {
  // Differs from the feature's name for a feature list that has the name of a context feature.
  std::string_view name;
  const FeatureSurvey* feature;
  std::span<const int64_t> shape;
};

// Collects the kind and the value counts of each feature, from which a spec follows. Its strings
// are allocated in the context's arena.
class Survey {
 public:
  explicit Survey(Context& context)
      : context_(context), parser_(context, ExampleParser::Mode::kDiscover) {}

  // `record` must be padded, and `file` must outlive the survey.
  bool addRecord(Bytes record, std::string_view file, uint64_t recordIndex, bool checksText);

  // Adds the result of serialize() for later records. `serialized` must outlive the survey.
  // `recordOffset` is added to its record indices.
  bool merge(Bytes serialized, uint64_t recordOffset = 0);
  // The format is valid only within one build.
  void serialize(Buffer& out) const;

  [[nodiscard]] uint64_t getRecordCount() const { return recordCount_; }
  // After a type conflict, the index of the later record.
  [[nodiscard]] uint64_t getConflictRecord() const { return conflictRecord_; }
  // Returns the columns in the order of their features' names.
  std::span<InferredColumn> inferColumns();

 private:
  FeatureSurvey& getSummary(uint32_t key);
  bool checkKeyCount();
  bool addKind(FeatureSurvey& summary, const KindOccurrence& occurrence);

  Context& context_;
  ExampleParser parser_;
  std::vector<FeatureSurvey> summaries_;
  uint64_t recordCount_ = 0;
  uint64_t conflictRecord_ = 0;
};

// Checks that `record` and all its features are well-formed. `parser` must discover keys.
bool validateRecord(ExampleParser& parser, Bytes record);

}  // namespace tensorproto::dataset
