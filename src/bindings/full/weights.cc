#include <emscripten/bind.h>

#include <array>
#include <utility>

#include "bindings/columns.h"
#include "bindings/text_column.h"
#include "interchange/npy_header.h"
#include "weights/decode.h"
#include "weights/safetensors.h"
#include "weights/tfjs_manifest.h"

namespace tensorproto::bindings {
namespace {

// js/src/weights/read-index.ts reads the columns.
class IndexWriter {
 public:
  Address write(const weights::WeightIndex& index) {
    addNumbers({index.weights.size(), index.shards.size(), index.metadata.size() / 2});
    for (const weights::Weight& weight : index.weights) addWeight(weight);
    for (const auto& [path, groupIndex] : index.shards) {
      texts_.add(path);
      addNumbers({groupIndex});
    }
    for (const std::string_view text : index.metadata) texts_.add(text);
    return createColumnsResult(numbers_, texts_.bytes, texts_.ends);
  }

 private:
  void addWeight(const weights::Weight& weight) {
    const Dtype* dtype = weight.tensor.dtype;
    texts_.add(weight.name);
    if (dtype == nullptr) texts_.add(weight.dtypeName);
    addNumbers({dtype == nullptr ? 0 : static_cast<uint64_t>(dtype->number()), weight.groupIndex,
                weight.offset, weight.size, std::to_underlying(weight.encoding.quantization)});
    numbers_.push_back(weight.encoding.scale);
    numbers_.push_back(weight.encoding.minimum);
    addNumbers({weight.tensor.shape.size()});
    for (const int64_t size : weight.tensor.shape) addNumbers({static_cast<uint64_t>(size)});
  }

  [[gnu::noinline]] void addNumbers(std::initializer_list<uint64_t> values) {
    for (const uint64_t value : values) numbers_.push_back(static_cast<double>(value));
  }

  std::vector<double> numbers_;
  TextColumn texts_;
};

double getSafetensorsDataOffset(Address head, uint32_t size) {
  return static_cast<double>(weights::getSafetensorsDataOffset(viewText(head, size)));
}

// `start` is the file up to the end of its header.
Address parseSafetensorsHeader(Address start, uint32_t size, double dataSize) {
  weights::WeightIndex index;
  const std::string_view header = viewText(start, size).substr(weights::kSafetensorsPrefixSize);
  return weights::parseSafetensorsHeader(session.context, header, static_cast<uint64_t>(dataSize),
                                         index)
             ? IndexWriter().write(index)
             : 0;
}

bool isTfjsManifest(Address text, uint32_t size) {
  return weights::isTfjsManifest(session.context, viewText(text, size));
}

Address parseTfjsManifest(Address text, uint32_t size) {
  weights::WeightIndex index;
  const bool isParsed = weights::parseTfjsManifest(session.context, viewText(text, size), index);
  return isParsed ? IndexWriter().write(index) : 0;
}

// The input is the start of a .npy file. The result has one weight, with only a dtype and shape.
Address parseNpyHeader() {
  NpyHeader header;
  if (!readNpyHeader(session.context, header)) return 0;
  weights::WeightIndex index;
  index.weights.emplace_back().tensor = header.tensor;
  return IndexWriter().write(index);
}

// The result is empty, or has the shard's index and its expected size.
Address findShardMismatch(Address sizes, uint32_t count, double expectedTotal) {
  const auto found = weights::findShardMismatch({&at<const double>(sizes), count}, expectedTotal);
  if (!found) return createColumnsResult(std::span<const double>());
  return createColumnsResult(
      std::array{static_cast<double>(found->shardIndex), found->expectedSize});
}

bool decodeWeightNumbers(Address stored, uint32_t size, int32_t dtype, uint32_t quantization,
                         double scale, double minimum, double firstIndex, bool keepsBits) {
  const weights::Encoding encoding{static_cast<weights::Quantization>(quantization), scale,
                                   minimum};
  return weights::decodeWeightNumbers(
      session.context, *findDtype(dtype), encoding, asBytes(viewText(stored, size)),
      static_cast<uint64_t>(firstIndex), keepsBits, getHostOutput());
}

// The result is the lengths, and the offset of the next string.
Address scanStringLengths(Address stored, uint32_t size, double maxCount) {
  std::vector<uint32_t> lengths;
  const uint64_t end = weights::scanStringLengths(asBytes(viewText(stored, size)),
                                                  static_cast<uint64_t>(maxCount), lengths);
  return createColumnsResult(lengths, std::array{static_cast<double>(end)});
}

}  // namespace

EMSCRIPTEN_BINDINGS(weights) {
  emscripten::function("getSafetensorsDataOffset(head, size)", getSafetensorsDataOffset);
  emscripten::function("parseSafetensorsHeader(start, size, dataSize)", parseSafetensorsHeader);
  emscripten::function("isTfjsManifest(text, size)", isTfjsManifest);
  emscripten::function("parseTfjsManifest(text, size)", parseTfjsManifest);
  emscripten::function("parseNpyHeader", parseNpyHeader);
  emscripten::function("findShardMismatch(sizes, count, expectedTotal)", findShardMismatch);
  emscripten::function(
      "decodeWeightNumbers(stored, size, dtype, quantization, scale, minimum, firstIndex, "
      "keepsBits)",
      decodeWeightNumbers);
  emscripten::function("scanStringLengths(stored, size, maxCount)", scanStringLengths);
}

}  // namespace tensorproto::bindings
