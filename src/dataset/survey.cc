#include "dataset/survey.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/sort.h"
#include "base/utf8.h"

namespace tensorproto::dataset {
namespace {

COLD std::string describeOccurrence(const KindOccurrence& occurrence) {
  std::string text = concat({getDtypeName(occurrence.kind), " in record ", occurrence.record});
  if (occurrence.file.empty()) return text;
  return concat({text, " of \"", sanitizeText(occurrence.file, 1000), "\""});
}

// Calls `visit(feature, valueCount)` for the Feature of `key`, or for each step of its FeatureList.
template <typename Visitor>
bool forEachCountedFeature(ExampleParser& parser, uint32_t key, Visitor visit) {
  bool isAccepted = true;
  const auto visitSerialized = [&](Bytes serialized) {
    Feature feature;
    TRY(readFeature(serialized, feature));
    const std::optional count = countValues(feature);
    TRY(count);
    isAccepted = visit(feature, *count);
    return isAccepted;
  };
  const Bytes value = parser.getValue(key);
  if (parser.isFeatureList(key) ? forEachElement(value, visitSerialized) : visitSerialized(value)) {
    return true;
  }
  // `visit` records its own error.
  return isAccepted && parser.failMalformed(key);
}

void addCounts(FeatureSurvey& summary, uint32_t min, uint32_t max, uint32_t divisor) {
  summary.minCount = std::min(summary.minCount, min);
  summary.maxCount = std::max(summary.maxCount, max);
  if (summary.countDivisor != divisor && summary.countDivisor != 1) {
    summary.countDivisor = std::gcd(summary.countDivisor, divisor);
  }
}

bool isUtf8(Bytes value) { return getUtf16Length(asText(value)).has_value(); }

auto compareColumns(const InferredColumn& a, const InferredColumn& b) {
  const auto order = a.name <=> b.name;
  return order != 0 ? order : a.feature->isFeatureList <=> b.feature->isFeatureList;
}

COLD std::span<const int64_t> inferShape(Arena& arena, const FeatureSurvey& feature,
                                         uint64_t recordCount) {
  const std::span shape = arena.makeArray<int64_t>(2);
  size_t rank = 0;
  if (feature.isFeatureList) shape[rank++] = -1;
  const bool isEverMissing = !feature.isFeatureList && feature.presentCount < recordCount;
  if (isEverMissing || feature.minCount != feature.maxCount) {
    shape[rank++] = -1;
  } else if (feature.maxCount != 1) {
    shape[rank++] = feature.maxCount;
  }
  return shape.first(rank);
}

}  // namespace

bool failTypeConflict(Context& context, std::string_view name, bool isFeatureList,
                      const KindOccurrence& first, const KindOccurrence& second) {
  context.fail(kWrongType,
               {"the type is ", describeOccurrence(first), ", but ", describeOccurrence(second)});
  context.error.path = formatFeaturePath(name, isFeatureList);
  return context.setMismatch(getDtypeName(first.kind), getDtypeName(second.kind));
}

COLD FeatureSurvey& Survey::getSummary(uint32_t key) {
  while (summaries_.size() <= key) {
    const uint32_t next = summaries_.size();
    summaries_.push_back(
        {.name = parser_.getName(next), .isFeatureList = parser_.isFeatureList(next)});
  }
  return summaries_[key];
}

// Each call copies the survey, so data that uses its keys as values would take quadratic time.
bool Survey::checkKeyCount() {
  constexpr uint32_t kMaxKeyCount = 500'000;
  if (parser_.getKeyCount() <= kMaxKeyCount) return true;
  context_.fail(kLimitExceeded, {"cannot infer a spec for at least ", parser_.getKeyCount(),
                                 " distinct features; expected at most ", kMaxKeyCount});
  return context_.setMismatch(kMaxKeyCount, parser_.getKeyCount());
}

COLD bool Survey::addKind(FeatureSurvey& summary, const KindOccurrence& occurrence) {
  if (summary.first.kind == FeatureKind::kNone) summary.first = occurrence;
  if (occurrence.kind == FeatureKind::kNone || occurrence.kind == summary.first.kind) return true;
  conflictRecord_ = occurrence.record;
  return failTypeConflict(context_, summary.name, summary.isFeatureList, summary.first, occurrence);
}

bool Survey::addRecord(Bytes record, std::string_view file, uint64_t recordIndex, bool checksText) {
  TRY(parser_.parse(record) && checkKeyCount());
  ++recordCount_;
  for (const uint32_t key : parser_.getPresentKeys()) {
    if (!parser_.isFeatureList(key) && parser_.getValue(key).empty()) continue;
    FeatureSurvey& summary = key < summaries_.size() ? summaries_[key] : getSummary(key);
    ++summary.presentCount;
    Bytes value;
    const bool isScalar = summary.minCount == 1 && !summary.isFeatureList;
    if (isScalar && readSingleValue(parser_.getValue(key), summary.first.kind, value)) {
      const bool isChecked =
          checksText && summary.isText && summary.first.kind == FeatureKind::kBytes;
      if (isChecked) summary.isText = isUtf8(value);
      continue;
    }
    TRY(forEachCountedFeature(parser_, key, [&](const Feature& feature, uint32_t count) {
      addCounts(summary, count, count, count);
      if (checksText && feature.kind == FeatureKind::kBytes && summary.isText) {
        summary.isText = forEachElement(feature.list, isUtf8);
      }
      return feature.kind == summary.first.kind || feature.kind == FeatureKind::kNone ||
             addKind(summary, {.kind = feature.kind, .file = file, .record = recordIndex});
    }));
  }
  return true;
}

COLD void Survey::serialize(Buffer& out) const {
  out.append({reinterpret_cast<const char*>(&recordCount_), sizeof(recordCount_)});
  for (const FeatureSurvey& summary : summaries_) {
    out.append({reinterpret_cast<const char*>(&summary), sizeof(summary)});
    out.append(summary.name);
    out.append(summary.first.file);
  }
}

COLD bool Survey::merge(Bytes serialized, uint64_t recordOffset) {
  if (serialized.empty()) return true;
  const auto takeBytes = [&serialized](size_t size) {
    return std::exchange(serialized, serialized.subspan(size)).first(size);
  };
  recordCount_ += load<uint64_t>(takeBytes(sizeof(uint64_t)).data());
  while (!serialized.empty()) {
    // Only the sizes of its string views are valid.
    auto other = load<FeatureSurvey>(takeBytes(sizeof(FeatureSurvey)).data());
    const std::string_view name = asText(takeBytes(other.name.size()));
    other.first.file = asText(takeBytes(other.first.file.size()));
    other.first.record += recordOffset;
    FeatureSurvey& summary = getSummary(parser_.addKey(name, other.isFeatureList));
    TRY(checkKeyCount() && addKind(summary, other.first));
    addCounts(summary, other.minCount, other.maxCount, other.countDivisor);
    summary.presentCount += other.presentCount;
    summary.isText &= other.isText;
  }
  return true;
}

COLD std::span<InferredColumn> Survey::inferColumns() {
  Arena& arena = context_.arena;
  std::span columns = arena.makeArray<InferredColumn>(summaries_.size());
  size_t count = 0;
  for (const FeatureSurvey& summary : summaries_) {
    if (summary.first.kind == FeatureKind::kNone) continue;
    columns[count++] = {.name = summary.name,
                        .feature = &summary,
                        .shape = inferShape(arena, summary, recordCount_)};
  }
  columns = columns.first(count);
  sortBy<compareColumns>(columns);

  ExampleParser names(context_, ExampleParser::Mode::kSelect);
  const auto addName = [&names](std::string_view name) {
    const uint32_t nameCount = names.getKeyCount();
    return names.addKey(name, false) == nameCount;
  };
  for (const InferredColumn& column : columns) addName(column.name);
  for (size_t i = 1; i < count; ++i) {
    std::string_view& name = columns[i].name;
    if (name != columns[i - 1].feature->name) continue;
    while (!addName(name)) name = arena.copy(concat({name, "_list"}));
  }
  return columns;
}

bool validateRecord(ExampleParser& parser, Bytes record) {
  TRY(parser.parse(record));
  for (const uint32_t key : parser.getPresentKeys()) {
    TRY(forEachCountedFeature(parser, key, [](const Feature&, uint32_t) { return true; }));
  }
  return true;
}

}  // namespace tensorproto::dataset
