// The per-record part of Accumulator, which is compiled for speed.
#include "statistics/accumulator.h"

namespace tensorproto::statistics {
namespace {

template <typename T>
T* reserveArray(Buffer& buffer, size_t capacity) {
  return reinterpret_cast<T*>(buffer.reserve(uint64_t{capacity} * sizeof(T)));
}

// Returns the number of values, or nullopt if the list is malformed.
std::optional<uint32_t> addValues(FeatureAccumulator& summary, const dataset::Feature& feature,
                                  Buffer& scratch) {
  const Bytes list = feature.list;
  if (feature.kind == dataset::FeatureKind::kFloat) {
    auto* values = reserveArray<float>(scratch, dataset::getFloatCapacity(list));
    const auto count = dataset::decodeFloats(list, values);
    for (const float value : std::span(values, count.value_or(0))) summary.values.addFloat(value);
    return count;
  }
  if (feature.kind == dataset::FeatureKind::kInt64) {
    auto* values = reserveArray<int64_t>(scratch, dataset::getInt64Capacity(list));
    const auto count = dataset::decodeInt64s(list, values);
    for (const int64_t value : std::span(values, count.value_or(0))) summary.values.addInt64(value);
    return count;
  }
  uint32_t count = 0;
  const bool isValid = dataset::forEachElement(list, [&](Bytes value) {
    ++count;
    summary.values.addInt64(static_cast<int64_t>(value.size()));
    summary.strings.add(asText(value));
    if (const auto format = detectImageFormat(asText(value))) ++summary.imageCounts[*format];
    return true;
  });
  return isValid ? std::optional(count) : std::nullopt;
}

}  // namespace

bool Accumulator::addRecord(Bytes record, std::string_view file, uint64_t recordIndex) {
  TRY(parser_.parse(record));
  if (features_.size() < parser_.getKeyCount()) addNewFeatures();
  ++recordCount_;
  for (const uint32_t key : parser_.getPresentKeys()) {
    const Bytes value = parser_.getValue(key);
    if (!parser_.isFeatureList(key)) {
      TRY(value.empty() || addFeature(key, value, file, recordIndex));
      continue;
    }
    int64_t stepCount = 0;
    bool isStepValid = true;
    const bool isValid = dataset::forEachElement(value, [&](Bytes step) {
      ++stepCount;
      return isStepValid = addFeature(key, step, file, recordIndex);
    });
    if (!isValid) return isStepValid && parser_.failMalformed(key);
    features_[key]->stepCounts.addInt64(stepCount);
  }
  return true;
}

bool Accumulator::addFeature(uint32_t key, Bytes serialized, std::string_view file,
                             uint64_t recordIndex) {
  FeatureAccumulator& summary = *features_[key];
  dataset::Feature feature;
  if (!dataset::readFeature(serialized, feature)) return parser_.failMalformed(key);
  if (feature.kind != summary.kind && feature.kind != dataset::FeatureKind::kNone) {
    TRY(setKind(summary, feature.kind, file, recordIndex));
  }
  const std::optional<uint32_t> count = addValues(summary, feature, decodedValues_);
  if (!count) return parser_.failMalformed(key);
  summary.valueCounts.addInt64(*count);
  return true;
}

}  // namespace tensorproto::statistics
