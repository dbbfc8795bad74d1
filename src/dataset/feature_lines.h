#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/buffer.h"
#include "base/context.h"
#include "dataset/feature.h"
#include "dataset/narrow_float.h"

// Reads JSON Lines of the form {"name": value or [values]}, which includes what print_features.h
// writes. One value does not determine the type of a feature, so a file is read twice.
//
// Each `text` consists of complete lines of valid UTF-8, followed by kPadding zeros.
namespace tensorproto::dataset {

struct LineFeature {
  std::string name;
  // Whether the name is a key of "featureLists".
  bool isInFeatureLists = false;

  // surveyFeatureLines() sets these four, and encodeFeatureLines() reads the first two.
  // The type of the first value that has an unambiguous one, widened from int64 to float32.
  FeatureKind kind = FeatureKind::kNone;
  bool isFeatureList = false;
  // Whether a value is "NaN", "Infinity" or "-Infinity", which can be a string or a float.
  bool hasNonFiniteName = false;
  // The type that a "$dtypes" entry states.
  FeatureKind statedKind = FeatureKind::kNone;

  // The values of an excluded feature may be any JSON.
  bool isExcluded = false;
  FloatNarrower narrower = {};
  // The number of the most recent record that has the feature, from 1.
  uint32_t lastRecord = 0;
};

class LineFeatures {
 public:
  // If true, a feature that is first found in the text is excluded.
  bool excludesNew = false;

  // Returns the feature, and adds it if it is new. The reference stays valid.
  LineFeature& get(std::string_view name, bool isInFeatureLists);
  [[nodiscard]] const std::deque<LineFeature>& list() const { return features_; }

 private:
  std::deque<LineFeature> features_;
  std::array<std::unordered_map<std::string_view, LineFeature*>, 2> indexes_;
};

// Validates the syntax, and adds the features of `text` to `features`.
bool surveyFeatureLines(Context& context, std::string_view text, LineFeatures& features);

// Appends a framed Example or SequenceExample for each line that is not blank.
bool encodeFeatureLines(Context& context, std::string_view text, LineFeatures& features,
                        Buffer& frames);

}  // namespace tensorproto::dataset
