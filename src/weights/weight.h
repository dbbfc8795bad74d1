#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "json/value_reader.h"
#include "tensor/header.h"

// The tensors that a safetensors header or a TensorFlow.js manifest describes.
namespace tensorproto::weights {

enum class Quantization : uint8_t { kNone, kUint8, kUint16, kFloat16 };

// The names are in the order of Quantization.
inline constexpr std::array kQuantizationNames = {"none", "uint8", "uint16", "float16"};

// How values are stored. A quantized integer q has the value q * scale + minimum.
struct Encoding {
  Quantization quantization = Quantization::kNone;
  double scale = 1;
  double minimum = 0;
};

struct Weight {
  std::string_view name;
  // The dtype is null if TensorFlow has no equivalent of `dtypeName`.
  TensorHeader tensor;
  std::string_view dtypeName;
  Encoding encoding;
  uint32_t groupIndex = 0;
  // The range in the group's data. For strings, both count only the length prefixes: the sizes of
  // the strings themselves are known only from the data.
  uint64_t offset = 0;
  uint64_t size = 0;
};

// A file that holds part of a group's data. The data is the concatenation of the group's shards.
struct ShardPath {
  std::string_view path;
  uint32_t groupIndex;
};

struct WeightIndex {
  std::vector<Weight> weights;
  std::vector<ShardPath> shards;
  // Keys and values, alternating.
  std::vector<std::string_view> metadata;
};

// Reads a list of dimension sizes into the arena.
bool readShapeList(Context& context, JsonValueReader& reader, std::span<const int64_t>& shape);

// Prefixes the recorded error with the name of `weight`, and returns false.
COLD bool addWeightName(Context& context, const Weight& weight);

}  // namespace tensorproto::weights
