#include "weights/decode.h"

#include <tensorproto/data_type.h>

#include <cmath>
#include <utility>

#include "tensor/decode_numbers.h"

namespace tensorproto::weights {
namespace {

// Rounds as JavaScript's Math.round does, and wraps as a store to an Int32Array does.
uint32_t roundToInt32(double value) {
  const double lower = std::floor(value);
  const double rounded = value - lower >= 0.5 ? lower + 1 : lower;
  return std::abs(rounded) < 0x1p63 ? static_cast<uint32_t>(static_cast<int64_t>(rounded)) : 0;
}

// TensorFlow.js computes in double precision, and rounds once.
template <typename Code>
void dequantizeValues(Bytes stored, const Encoding& encoding, bool isFloat, uint8_t* out) {
  for (size_t i = 0; i < stored.size() / sizeof(Code); ++i) {
    const double product = load<Code>(&stored[i * sizeof(Code)]) * encoding.scale;
    const double value = product + encoding.minimum;
    if (isFloat) {
      store<float>(out + (4 * i), static_cast<float>(value));
    } else {
      store<uint32_t>(out + (4 * i), roundToInt32(value));
    }
  }
}

}  // namespace

uint32_t getStoredElementSize(const Dtype& dtype, Quantization quantization) {
  if (quantization != Quantization::kNone) return quantization == Quantization::kUint8 ? 1 : 2;
  return dtype.isNumeric() ? dtype.width() * dtype.componentCount : kLengthPrefixSize;
}

bool decodeWeightNumbers(Context& context, const Dtype& dtype, const Encoding& encoding,
                         Bytes stored, uint64_t firstIndex, bool keepsBits, Output& output) {
  if (encoding.quantization == Quantization::kNone) {
    return decodeRawNumbers(context, dtype, Slice(stored), firstIndex, keepsBits, output);
  }
  if (encoding.quantization == Quantization::kFloat16) {
    const Dtype& float16 = *findDtype(std::to_underlying(DataType::kFloat16));
    return decodeRawNumbers(context, float16, Slice(stored), firstIndex, false, output);
  }
  const size_t size = stored.size() / getStoredElementSize(dtype, encoding.quantization) * 4;
  uint8_t* const values = context.arena.allocate(size);
  const bool isFloat = dtype.family == Dtype::Family::kFloat;
  if (encoding.quantization == Quantization::kUint8) {
    dequantizeValues<uint8_t>(stored, encoding, isFloat, values);
  } else {
    dequantizeValues<uint16_t>(stored, encoding, isFloat, values);
  }
  output.begin(size);
  output.write(Bytes(values, size));
  return true;
}

uint64_t scanStringLengths(Bytes stored, uint64_t maxCount, std::vector<uint32_t>& lengths) {
  uint64_t offset = 0;
  for (; maxCount > 0 && offset + kLengthPrefixSize <= stored.size(); --maxCount) {
    lengths.push_back(load<uint32_t>(&stored[offset]));
    offset += uint64_t{kLengthPrefixSize} + lengths.back();
  }
  return offset;
}

}  // namespace tensorproto::weights
