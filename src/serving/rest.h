#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "tensor/header.h"

// The JSON bodies of the Predict method of TensorFlow Serving's REST API. Row form has a list with
// one item for each element of the batch; column form has each tensor whole.
namespace tensorproto::serving {

enum class BodyKind : uint8_t { kRequest, kResponse };

constexpr std::string_view getRowKey(BodyKind kind) {
  return kind == BodyKind::kRequest ? "instances" : "predictions";
}

constexpr std::string_view getColumnKey(BodyKind kind) {
  return kind == BodyKind::kRequest ? "inputs" : "outputs";
}

// Fails unless JSON can represent the elements of `dtype`.
bool checkRestDtype(Context& context, std::string_view name, const Dtype& dtype);

// A tensor in decoded form, in which small floats are float32.
struct DecodedTensor {
  std::string_view name;
  TensorHeader header;
  const uint8_t* data;
  // For strings: the offset of each element in `data`, and then the end of the last.
  const uint32_t* stringOffsets;
};

struct PrintOptions {
  BodyKind kind;
  bool isRowForm;
  // It is omitted if it is empty.
  std::string_view signatureName;
};

bool printRestBody(Context& context, std::span<const DecodedTensor> tensors,
                   const PrintOptions& options, Buffer& out);

// The caller sets `name` and `dtype` from the signature, and the parser sets the rest.
struct ParsedTensor {
  std::string_view name;
  const Dtype* dtype = nullptr;
  // The number of times that the body has the tensor: in row form, once in each row.
  uint32_t occurrenceCount = 0;
  std::vector<uint32_t> shape = {};
  // The bits of each element as a double, an int64 or a uint64. For a string, its end in `strings`.
  std::vector<uint64_t> values = {};
  std::string strings = {};
};

// `text` must be followed by kPadding zeros. A tensor that the body omits is no error.
bool parseRestBody(Context& context, std::string_view text, BodyKind kind,
                   std::span<ParsedTensor> tensors, std::string_view& signatureName);

}  // namespace tensorproto::serving
