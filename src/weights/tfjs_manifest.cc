#include "weights/tfjs_manifest.h"

#include <tensorproto/data_type.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/utf8.h"
#include "weights/decode.h"

namespace tensorproto::weights {
namespace {

constexpr DataType kTfjsDtypes[] = {DataType::kFloat32, DataType::kInt32, DataType::kBool,
                                    DataType::kComplex64, DataType::kString};
constexpr double kDefaultShardSize = 4 << 20;

// Rejects absolute paths, URLs, drive letters, and segments that any system resolves as "..".
bool isContainedPath(std::string_view path) {
  if (path.empty() || path.find_first_of("/\\") == 0 || path.contains(':') || path.contains('\0')) {
    return false;
  }
  for (size_t start = 0; start < path.size();) {
    const size_t end = std::min(path.find_first_of("/\\", start), path.size());
    const std::string_view segment = path.substr(start, end - start);
    if (segment.starts_with("..") && segment.find_first_not_of(". ") == std::string_view::npos) {
      return false;
    }
    start = end + 1;
  }
  return true;
}

class ManifestParser {
 public:
  ManifestParser(Context& context, std::string_view text, WeightIndex& index)
      : context_(context), reader_(context, text), index_(index) {}

  bool parse() {
    return (reader_.peek() == '[' ? readGroups() : readModel()) && reader_.checkEnd();
  }

 private:
  bool readModel() {
    return reader_.readObject("the model", [&](std::string_view key) {
      if (key == "weightsManifest") return reader_.lexer().acceptNull() || readGroups();
      if (reader_.peek() != '"') return reader_.skipValue("a member of the model");
      return reader_.copyKey(index_.metadata.emplace_back(key)) &&
             reader_.readString("a member of the model", index_.metadata.emplace_back());
    });
  }

  bool readGroups() {
    return reader_.readList("weightsManifest", [&] {
      groupSize_ = 0;
      TRY(reader_.readObject("a group", [&](std::string_view key) {
        if (key == "paths") return reader_.readList("paths", [&] { return readPath(); });
        if (key == "weights") return reader_.readList("weights", [&] { return readWeight(); });
        return reader_.skipValue("a member of a group");
      }));
      ++groupIndex_;
      return true;
    });
  }

  bool readPath() {
    const char* const start = reader_.position();
    std::string_view path;
    TRY(reader_.readString("paths", path));
    index_.shards.push_back({.path = path, .groupIndex = groupIndex_});
    return isContainedPath(path) ||
           reader_.fail(start, kInvalidValue,
                        {"shard path \"", sanitizeText(path), "\" is outside the manifest's ",
                         "directory: expected a relative path without .."});
  }

  bool readWeight() {
    const char* const start = reader_.position();
    Weight& weight = index_.weights.emplace_back();
    bool hasName = false;
    bool hasShape = false;
    TRY(reader_.readObject("a weight", [&](std::string_view key) {
      if (key == "name") return hasName = reader_.readString("name", weight.name);
      if (key == "dtype") return reader_.readString("dtype", weight.dtypeName);
      if (key == "shape") return hasShape = readShapeList(context_, reader_, weight.tensor.shape);
      if (key == "quantization") return readQuantization(weight.encoding);
      return reader_.skipValue("a member of a weight");
    }));
    if (!hasName || !hasShape) {
      return reader_.fail(start, kCorruptFile, {"expected a weight with name, shape and dtype"});
    }
    return resolveWeight(weight) || addWeightName(context_, weight) ||
           reader_.setErrorLocation(start);
  }

  bool readQuantization(Encoding& encoding) {
    const char* const start = reader_.position();
    std::string_view dtype;
    bool hasScale = false;
    bool hasMinimum = false;
    TRY(reader_.readObject("quantization", [&](std::string_view key) {
      if (key == "dtype") return reader_.readString("dtype", dtype);
      if (key == "scale") return hasScale = reader_.readDouble("scale", encoding.scale);
      if (key == "min") return hasMinimum = reader_.readDouble("min", encoding.minimum);
      return reader_.skipValue("a member of quantization");
    }));
    size_t number = 1;
    while (number < kQuantizationNames.size() && dtype != kQuantizationNames[number]) ++number;
    if (number == kQuantizationNames.size()) {
      return reader_.fail(start, kUnsupportedFile,
                          {"quantization dtype: expected uint8, uint16 or float16, got \"",
                           sanitizeText(dtype), "\""});
    }
    encoding.quantization = static_cast<Quantization>(number);
    return encoding.quantization == Quantization::kFloat16 || (hasScale && hasMinimum) ||
           reader_.fail(start, kCorruptFile, {dtype, " quantization requires min and scale"});
  }

  bool resolveWeight(Weight& weight) {
    const auto* const dtype = std::ranges::find(kTfjsDtypes, weight.dtypeName, [](DataType type) {
      return findDtype(std::to_underlying(type))->name;
    });
    if (dtype == std::end(kTfjsDtypes)) {
      return context_.fail(kUnsupportedFile,
                           {"dtype: expected float32, int32, bool, complex64 or string, got \"",
                            sanitizeText(weight.dtypeName), "\""});
    }
    const Quantization quantization = weight.encoding.quantization;
    const bool isQuantizable =
        *dtype == DataType::kFloat32 ||
        (*dtype == DataType::kInt32 && quantization != Quantization::kFloat16);
    if (quantization != Quantization::kNone && !isQuantizable) {
      return context_.fail(kCorruptFile, {weight.dtypeName, " cannot be quantized as ",
                                          kQuantizationNames[std::to_underlying(quantization)]});
    }
    TRY(makeHeader(context_, std::to_underlying(*dtype), weight.tensor.shape, weight.tensor));
    weight.groupIndex = groupIndex_;
    weight.offset = groupSize_;
    weight.size =
        weight.tensor.elementCount * getStoredElementSize(*weight.tensor.dtype, quantization);
    groupSize_ += weight.size;
    return groupSize_ <= kMaxSafeInteger ||
           context_.fail(kCorruptFile, {"the size of its group exceeds 2^53 - 1 bytes"});
  }

  Context& context_;
  JsonValueReader reader_;
  WeightIndex& index_;
  uint32_t groupIndex_ = 0;
  uint64_t groupSize_ = 0;
};

}  // namespace

bool isTfjsManifest(Context& context, std::string_view text) {
  JsonValueReader reader(context, text);
  const bool isList = reader.lexer().accept('[');
  const std::array<std::string_view, 2> keys = {isList ? "paths" : "modelTopology",
                                                isList ? "weights" : "weightsManifest"};
  size_t missingCount = isList ? 2 : 1;
  // A syntax error after the identifying keys is left for the parser to report.
  reader.readObject("the model", [&](std::string_view key) {
    if (std::ranges::contains(keys, key)) --missingCount;
    return missingCount > 0 && reader.skipValue("a member");
  });
  return missingCount == 0;
}

bool parseTfjsManifest(Context& context, std::string_view text, WeightIndex& index) {
  return ManifestParser(context, text, index).parse();
}

std::optional<ShardMismatch> findShardMismatch(std::span<const double> actualSizes,
                                               double expectedTotal) {
  if (actualSizes.empty()) return {};
  const size_t lastIndex = actualSizes.size() - 1;
  if (lastIndex == 0) return ShardMismatch{0, expectedTotal};
  const auto leadingCount = static_cast<double>(lastIndex);
  std::optional<ShardMismatch> best;
  // Fewer mismatches are more plausible, and then a shard size that is a rounder binary number.
  std::pair<size_t, int> bestScore{SIZE_MAX, 0};
  for (const double shardSize :
       {std::ranges::max(actualSizes.first(lastIndex)), actualSizes[0], actualSizes[lastIndex - 1],
        kDefaultShardSize, (expectedTotal - actualSizes[lastIndex]) / leadingCount}) {
    const double lastSize = expectedTotal - (leadingCount * shardSize);
    if (lastSize <= 0 || lastSize > shardSize || shardSize != std::floor(shardSize)) continue;
    std::optional<ShardMismatch> first;
    std::pair<size_t, int> score{0, -std::countr_zero(static_cast<uint64_t>(shardSize))};
    for (size_t i = 0; i <= lastIndex; ++i) {
      const double expectedSize = i == lastIndex ? lastSize : shardSize;
      if (actualSizes[i] != expectedSize && score.first++ == 0) first = {i, expectedSize};
    }
    if (score >= bestScore) continue;
    bestScore = score;
    best = first;
  }
  return best;
}

}  // namespace tensorproto::weights
