#include "weights/safetensors.h"

#include <tensorproto/data_type.h>

#include <utility>

#include "base/sort.h"

namespace tensorproto::weights {
namespace {

// The reference implementation rejects a larger header.
constexpr uint64_t kMaxHeaderSize = 100'000'000;

using enum DataType;
constexpr std::pair<std::string_view, DataType> kDtypeCodes[] = {
    {"BOOL", kBool},
    {"U8", kUint8},
    {"I8", kInt8},
    {"U16", kUint16},
    {"I16", kInt16},
    {"U32", kUint32},
    {"I32", kInt32},
    {"U64", kUint64},
    {"I64", kInt64},
    {"F16", kFloat16},
    {"BF16", kBfloat16},
    {"F32", kFloat32},
    {"F64", kFloat64},
    {"C64", kComplex64},
    {"F8_E5M2", kFloat8E5m2},
    {"F8_E4M3", kFloat8E4m3fn},
    {"F8_E5M2FNUZ", kFloat8E5m2fnuz},
    {"F8_E4M3FNUZ", kFloat8E4m3fnuz},
};

bool resolveDtypeCode(Context& context, Weight& weight) {
  for (const auto& [code, number] : kDtypeCodes) {
    if (code != weight.dtypeName) continue;
    TensorHeader& tensor = weight.tensor;
    TRY(makeHeader(context, std::to_underlying(number), tensor.shape, tensor));
    const uint64_t size =
        tensor.elementCount * tensor.dtype->width() * tensor.dtype->componentCount;
    if (size == weight.size) return true;
    context.fail(kCorruptFile, {"data_offsets span ", weight.size, " bytes; expected ", size,
                                " for ", tensor.text()});
    return context.setMismatch(size, weight.size);
  }
  return true;
}

bool readHeaderEntry(Context& context, JsonValueReader& reader, Weight& weight) {
  bool hasShape = false;
  std::vector<uint64_t> offsets;
  TRY(reader.readObject("a tensor", [&](std::string_view key) {
    if (key == "dtype") return reader.readString("dtype", weight.dtypeName);
    if (key == "shape") return hasShape = readShapeList(context, reader, weight.tensor.shape);
    if (key != "data_offsets") return reader.skipValue("a tensor's property");
    return reader.readList("data_offsets",
                           [&] { return reader.readSize("data_offsets", offsets.emplace_back()); });
  }));
  if (weight.dtypeName.empty() || !hasShape || offsets.size() != 2 || offsets[0] > offsets[1]) {
    return context.fail(kCorruptFile, {"expected dtype, shape and 2 ascending data_offsets"});
  }
  weight.offset = offsets[0];
  weight.size = offsets[1] - offsets[0];
  return resolveDtypeCode(context, weight);
}

bool readHeaderMetadata(JsonValueReader& reader, std::vector<std::string_view>& metadata) {
  return reader.lexer().acceptNull() ||
         reader.readObject("__metadata__", [&](std::string_view key) {
           return reader.copyKey(metadata.emplace_back(key)) &&
                  reader.readString("a value of __metadata__", metadata.emplace_back());
         });
}

std::strong_ordering compareRanges(const Weight& a, const Weight& b) {
  if (a.offset != b.offset) return a.offset <=> b.offset;
  return a.size != b.size ? a.size <=> b.size : a.name <=> b.name;
}

bool checkCoverage(Context& context, std::span<const Weight> weights, uint64_t dataSize) {
  uint64_t end = 0;
  for (const Weight& weight : weights) {
    if (weight.offset != end) {
      context.fail(kCorruptFile, {"data_offsets start at ", weight.offset, "; expected ", end,
                                  ", the end of the previous tensor"});
      context.setMismatch(end, weight.offset);
      return addWeightName(context, weight);
    }
    end += weight.size;
  }
  if (end == dataSize) return true;
  context.fail(end > dataSize ? kTruncated : kCorruptFile,
               {"the safetensors file has ", dataSize, " bytes after its header; expected ", end,
                end > dataSize ? "; the file is truncated" : ""});
  return context.setMismatch(end, dataSize);
}

}  // namespace

bool startsSafetensors(std::string_view head) {
  if (head.size() < kSafetensorsPrefixSize + 2) return false;
  const auto headerSize = load<uint64_t>(head.data());
  return headerSize >= 2 && headerSize <= kMaxHeaderSize && head[kSafetensorsPrefixSize] == '{' &&
         std::string_view("\"} \t\r\n").contains(head[kSafetensorsPrefixSize + 1]);
}

bool parseSafetensorsHeader(Context& context, std::string_view header, uint64_t dataSize,
                            WeightIndex& index) {
  JsonValueReader reader(context, header);
  TRY(reader.readObject("the safetensors header", [&](std::string_view key) {
    if (key == "__metadata__") return readHeaderMetadata(reader, index.metadata);
    TRY(reader.copyKey(key));
    Weight& weight = index.weights.emplace_back();
    weight.name = key;
    return readHeaderEntry(context, reader, weight) || addWeightName(context, weight);
  }));
  TRY(reader.checkEnd());
  sortBy<compareRanges>(std::span(index.weights));
  return checkCoverage(context, index.weights, dataSize);
}

}  // namespace tensorproto::weights
