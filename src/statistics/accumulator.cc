#include "statistics/accumulator.h"

#include "dataset/survey.h"
#include "records/crc32c.h"

namespace tensorproto::statistics {
namespace {

using dataset::FeatureKind;

// The serialized form is this signature, the 32-bit version, the members, and a CRC-32C of all
// that.
constexpr std::string_view kSignature = "\x89TPSTATS";
constexpr uint32_t kFormatVersion = 1;
constexpr size_t kHeaderSize = kSignature.size() + sizeof(kFormatVersion);

void transferFeature(Archive& archive, FeatureAccumulator& feature) {
  archive.transfer(feature.kind);
  archive.require(feature.kind <= FeatureKind::kInt64);
  archive.transfer(feature.firstFile);
  archive.transfer(feature.firstRecord);
  feature.valueCounts.transfer(archive);
  if (feature.isFeatureList) feature.stepCounts.transfer(archive);
  feature.values.transfer(archive);
  if (feature.kind != FeatureKind::kBytes) return;
  feature.strings.transfer(archive);
  archive.transfer(feature.imageCounts);
}

}  // namespace

Accumulator::Accumulator(Context& context)
    : context_(context), parser_(context, dataset::ExampleParser::Mode::kDiscover) {}

Accumulator::~Accumulator() = default;

bool Accumulator::load(Bytes serialized) {
  if (serialized.size() < kHeaderSize + sizeof(uint32_t) ||
      !asText(serialized).starts_with(kSignature)) {
    return context_.fail(kUnsupportedFile, {"the input is not serialized dataset statistics"});
  }
  const auto version = tensorproto::load<uint32_t>(&serialized[kSignature.size()]);
  if (version != kFormatVersion) {
    context_.fail(kUnsupportedFile,
                  {"the statistics have format version ", version, "; expected ", kFormatVersion});
    return context_.setMismatch(kFormatVersion, version);
  }
  const Bytes content = serialized.first(serialized.size() - sizeof(uint32_t));
  if (extendCrc(0, content) != tensorproto::load<uint32_t>(&serialized[content.size()])) {
    return context_.fail(kCorruptFile,
                         {"the statistics have a CRC-32C mismatch; they are corrupt or truncated"});
  }
  Archive archive(content.subspan(kHeaderSize));
  transfer(archive);
  return (archive.isValid() && archive.isAtEnd()) ||
         context_.fail(kCorruptFile, {"the statistics have inconsistent lengths or counts"});
}

void Accumulator::save(Buffer& out) {
  const size_t start = out.size();
  out.append(kSignature);
  Archive archive(out);
  uint32_t version = kFormatVersion;
  archive.transfer(version);
  transfer(archive);
  uint32_t crc = extendCrc(0, asBytes(out.text()).subspan(start));
  archive.transfer(crc);
}

void Accumulator::transfer(Archive& archive) {
  archive.transfer(recordCount_);
  archive.require(recordCount_ <= kMaxCount);
  const size_t featureCount = archive.transferLength(features_.size(), sizeof(Totals));
  for (size_t index = 0; index < featureCount && archive.isValid(); ++index) {
    std::string name(archive.isReading() ? "" : parser_.getName(index));
    auto isFeatureList = static_cast<uint8_t>(!archive.isReading() && parser_.isFeatureList(index));
    archive.transfer(name);
    archive.transfer(isFeatureList);
    FeatureAccumulator& feature = getFeature(name, isFeatureList != 0);
    // A duplicate name adds no feature.
    archive.require(index < features_.size());
    if (archive.isValid()) transferFeature(archive, feature);
  }
}

void Accumulator::flush() {
  for (const auto& feature : features_) {
    feature->valueCounts.flush();
    feature->stepCounts.flush();
    feature->values.flush();
  }
}

bool Accumulator::merge(const Accumulator& other) {
  recordCount_ += other.recordCount_;
  for (const auto& source : other.features_) {
    FeatureAccumulator& feature = getFeature(source->name, source->isFeatureList);
    if (source->kind != FeatureKind::kNone && source->kind != feature.kind &&
        !setKind(feature, source->kind, source->firstFile, source->firstRecord)) {
      conflictingFeature_ = source.get();
      return false;
    }
    feature.valueCounts.merge(source->valueCounts);
    feature.stepCounts.merge(source->stepCounts);
    feature.values.merge(source->values);
    feature.strings.merge(source->strings);
    for (size_t i = 0; i < kImageFormats.size(); ++i) {
      feature.imageCounts[i] += source->imageCounts[i];
    }
  }
  return true;
}

FeatureAccumulator& Accumulator::getFeature(std::string_view name, bool isFeatureList) {
  const uint32_t key = parser_.addKey(name, isFeatureList);
  addNewFeatures();
  return *features_[key];
}

void Accumulator::addNewFeatures() {
  for (uint32_t key = features_.size(); key < parser_.getKeyCount(); ++key) {
    FeatureAccumulator& feature = *features_.emplace_back(std::make_unique<FeatureAccumulator>());
    feature.name = parser_.getName(key);
    feature.isFeatureList = parser_.isFeatureList(key);
  }
}

bool Accumulator::setKind(FeatureAccumulator& feature, FeatureKind kind, std::string_view file,
                          uint64_t recordIndex) {
  if (feature.kind != FeatureKind::kNone) {
    return dataset::failTypeConflict(
        context_, feature.name, feature.isFeatureList,
        {.kind = feature.kind, .file = feature.firstFile, .record = feature.firstRecord},
        {.kind = kind, .file = file, .record = recordIndex});
  }
  feature.kind = kind;
  feature.firstFile = file;
  feature.firstRecord = recordIndex;
  if (kind == FeatureKind::kFloat) feature.values.setFloat();
  return true;
}

}  // namespace tensorproto::statistics
