#include "summary/values.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "summary/fields.h"
#include "summary/tensor_values.h"
#include "wire/window.h"

namespace tensorproto::summary {
namespace {

using enum ValueKind;

enum class ImageField : uint8_t { kHeight = 1, kWidth = 2, kEncoded = 4 };
enum class AudioField : uint8_t { kEncoded = 4 };
enum class HistogramField : uint8_t { kMin = 1, kMax = 2, kBucketLimit = 6, kBucket = 7 };

constexpr uint64_t kDataClassScalar = 1;

// Returns the plugin that `value` declares, or that its TensorFlow 1 field implies.
std::string_view getPluginName(MessageRef value) {
  if (const MessageRef metadata = findChild(value, ValueField::kMetadata)) {
    if (getScalar(metadata, MetadataField::kDataClass) == kDataClassScalar) return kScalarsPlugin;
    const MessageRef plugin = findChild(metadata, MetadataField::kPluginData);
    const Slice name = plugin ? getSlice(plugin, PluginField::kName) : Slice(Bytes());
    if (name.size() > 0) return name.text();
  }
  return value.has(getField(value, ValueField::kSimpleValue)) ? kScalarsPlugin : "";
}

// These are the tensor layouts of TensorBoard's plugins.
ValueKind classifyTensor(Context& context, MessageRef tensor, Plugin plugin) {
  const MessageRef shapeMessage = findChild(tensor, TensorField::kShape);
  const auto shape = shapeMessage ? readShape(context, shapeMessage) : std::span<int64_t>();
  const auto dtypeNumber = static_cast<int64_t>(getScalar(tensor, TensorField::kDtype));
  const Dtype* dtype = findDtype(dtypeNumber);
  // An invalid dtype is reported when the value is read.
  const bool isReal = dtype == nullptr || (dtype->isNumeric() && dtype->componentCount == 1);
  if (plugin == Plugin::kScalars && isReal &&
      std::ranges::all_of(shape, [](int64_t size) { return size == 1; })) {
    return kScalar;
  }
  // The hparams plugin logs a tensor without a dtype, and keeps its data in the metadata.
  if (dtypeNumber == 0) return kOmitted;
  const bool isString = dtype != nullptr && dtype->family == Dtype::Family::kString;
  const auto selectKind = [](bool hasLayout, ValueKind kind) { return hasLayout ? kind : kTensor; };
  switch (plugin) {
    case Plugin::kHistograms:
      return selectKind(isReal && shape.size() == 2 && shape[1] == 3, kHistogram);
    case Plugin::kPrCurves:
      return selectKind(isReal && shape.size() == 2 && shape[0] == 6, kPrCurve);
    case Plugin::kText:
      return selectKind(isString, kText);
    case Plugin::kImages:
      return selectKind(isString && shape.size() == 1 && shape[0] >= 2, kImage);
    case Plugin::kAudio:
      return selectKind(isString && shape.size() == 2 && shape[1] == 2, kAudio);
    case Plugin::kKerasModel:
    case Plugin::kRunMetadata:
    case Plugin::kRunMetadataGraph:
      return selectKind(tensor.list(getField(tensor, TensorField::kStringVal)).size() == 1, kGraph);
    default:
      return kTensor;
  }
}

ValueKind classifyValue(Context& context, MessageRef value, Plugin plugin) {
  if (const MessageRef tensor = findChild(value, ValueField::kTensor)) {
    return classifyTensor(context, tensor, plugin);
  }
  for (const auto& [field, kind] : {std::pair{ValueField::kSimpleValue, kScalar},
                                    {ValueField::kImage, kImage},
                                    {ValueField::kAudio, kAudio},
                                    {ValueField::kHistogram, kHistogram}}) {
    if (value.has(getField(value, field))) return kind;
  }
  return kOmitted;
}

double getDouble(MessageRef message, auto field) {
  return std::bit_cast<double>(getScalar(message, field));
}

// Reads the content of one Summary.Value.
class ValueReader {
 public:
  ValueReader(Context& context, Contents& contents) : context_(context), contents_(contents) {}

  bool read(MessageRef value, ValueKind kind) {
    if (const MessageRef tensor = findChild(value, ValueField::kTensor)) {
      return readTensor(tensor, kind);
    }
    if (kind == kHistogram) return readHistogram(findChild(value, ValueField::kHistogram));
    if (kind == kScalar) {
      const auto bits = static_cast<uint32_t>(getScalar(value, ValueField::kSimpleValue));
      contents_.numbers.append_range(std::array<double, 2>{std::bit_cast<float>(bits), kFloat32});
    } else if (kind == kImage) {
      const MessageRef image = findChild(value, ValueField::kImage);
      for (const ImageField field : {ImageField::kWidth, ImageField::kHeight}) {
        contents_.numbers.push_back(static_cast<int32_t>(getScalar(image, field)));
      }
      contents_.blobs.push_back(getSlice(image, ImageField::kEncoded));
    } else {
      const MessageRef audio = findChild(value, ValueField::kAudio);
      contents_.blobs.push_back(getSlice(audio, AudioField::kEncoded));
    }
    return true;
  }

 private:
  bool readTensor(MessageRef tensor, ValueKind kind) {
    TensorHeader header;
    TRY(readHeader(context_, tensor, header));
    switch (kind) {
      case kScalar:
        TRY(appendNumbers(context_, tensor, header, contents_.numbers));
        contents_.numbers.push_back(header.dtype->number());
        return true;
      case kHistogram:
        return appendNumbers(context_, tensor, header, contents_.numbers);
      case kText:
        for (const int64_t size : header.shape) {
          contents_.numbers.push_back(static_cast<double>(size));
        }
        return appendStrings(context_, tensor, header, contents_.blobs);
      case kImage:
      case kAudio:
        return readMedia(tensor, header, kind);
      default:
        return appendEncoded(context_, tensor, contents_.blobs);
    }
  }

  bool readMedia(MessageRef tensor, const TensorHeader& header, ValueKind kind) {
    std::vector<Slice> strings;
    TRY(appendStrings(context_, tensor, header, strings));
    if (kind == kAudio) {
      // Each clip is followed by its label.
      for (size_t i = 0; i < strings.size(); i += 2) contents_.blobs.push_back(strings[i]);
    } else {
      contents_.numbers.append_range(std::array{parseSize(strings[0]), parseSize(strings[1])});
      contents_.blobs.append_range(std::span(strings).subspan(2));
    }
    return true;
  }

  // Returns NaN unless `digits` is a decimal integer.
  double parseSize(Slice digits) {
    const std::string_view text = asText(viewBytes(digits));
    const char* end = text.data() + text.size();
    uint32_t size = 0;
    const auto result = std::from_chars(text.data(), end, size);
    const bool isValid = result.ec == std::errc() && result.ptr == end;
    return isValid ? size : std::numeric_limits<double>::quiet_NaN();
  }

  Bytes viewBytes(Slice slice) {
    if (slice.isResident()) return slice.bytes();
    return Window(context_, slice).view({.position = 0, .size = slice.size()});
  }

  // The outermost limits span all doubles, so the extreme values replace them.
  bool readHistogram(MessageRef histogram) {
    const Bytes counts = viewBytes(getSlice(histogram, HistogramField::kBucket));
    const Bytes limits = viewBytes(getSlice(histogram, HistogramField::kBucketLimit));
    const auto getElement = [](Bytes list, size_t i) { return load<double>(&list[8 * i]); };
    size_t first = 0;
    size_t end = counts.size() / 8;
    while (first < end && !(getElement(counts, first) > 0)) ++first;
    while (first < end && !(getElement(counts, end - 1) > 0)) --end;
    if (first < end && limits.size() / 8 < end - 1) {
      context_.fail(kInvalidValue, {"HistogramProto.bucket_limit has ", limits.size() / 8,
                                    " elements; expected at least ", end - 1,
                                    ", the index of the last non-empty bucket"});
      return context_.setMismatch(end - 1, limits.size() / 8);
    }
    for (size_t i = first; i < end; ++i) {
      contents_.numbers.append_range(std::array{
          i == first ? getDouble(histogram, HistogramField::kMin) : getElement(limits, i - 1),
          i + 1 == end ? getDouble(histogram, HistogramField::kMax) : getElement(limits, i),
          getElement(counts, i)});
    }
    return true;
  }

  Context& context_;
  Contents& contents_;
};

}  // namespace

LoggedValue identifyValue(Context& context, TagTable& tags, MessageRef value) {
  const Slice tag = getSlice(value, ValueField::kTag);
  const uint32_t tagIndex =
      tags.internName((tag.size() > 0 ? tag : getSlice(value, ValueField::kNodeName)).text());
  const uint32_t pluginIndex = tags.resolvePlugin(tagIndex, getPluginName(value));
  return {.tagIndex = tagIndex,
          .pluginIndex = pluginIndex,
          .kind = classifyValue(context, value, tags.getPlugin(pluginIndex))};
}

bool appendValue(Context& context, MessageRef message, LoggedValue value, Contents& contents) {
  const bool isValid = ValueReader(context, contents).read(message, value.kind);
  value.kind = isValid ? std::min(value.kind, kTensor) : kInvalid;
  value.numberEnd = contents.numbers.size();
  value.blobEnd = contents.blobs.size();
  contents.values.push_back(value);
  return isValid;
}

bool appendEventValues(Context& context, TagTable& tags, MessageRef event, bool scalarsOnly,
                       Contents& contents) {
  const MessageRef summary = findChild(event, EventField::kSummary);
  if (!summary) return true;
  const Field& valueField = getField(summary, SummaryField::kValue);
  for (const Value& element : summary.list(valueField).values()) {
    const MessageRef message(*valueField.message, element.slots);
    LoggedValue value = identifyValue(context, tags, message);
    if (scalarsOnly ? value.kind != kScalar : value.kind == kOmitted) continue;
    value.step = static_cast<int64_t>(getScalar(event, EventField::kStep));
    value.wallTime = getDouble(event, EventField::kWallTime);
    TRY(appendValue(context, message, value, contents));
  }
  return true;
}

}  // namespace tensorproto::summary
