#include <algorithm>
#include <cmath>

#include "base/base64.h"
#include "base/numbers.h"
#include "base/utf8.h"
#include "json/quote.h"
#include "serving/rest.h"

namespace tensorproto::serving {
namespace {

// Serving reads and writes NaN and Infinity without quotes, although JSON has no such tokens.
void appendReal(Buffer& out, double value, bool isFloat32) {
  if (!std::isfinite(value)) {
    const std::string_view infinity = value < 0 ? "-Infinity" : "Infinity";
    out.append(std::isnan(value) ? "NaN" : infinity);
    return;
  }
  char* const start = out.reserve(kMaxNumberText);
  char* end = isFloat32 ? printShortest(start, static_cast<float>(value)) : start;
  // A reader rounds to a double first, which can change the float that the digits denote.
  if (!isFloat32 || static_cast<float>(parseDouble({start, end})) != value) {
    end = printShortest(start, value);
  }
  const bool hasFloatSyntax = std::any_of(start, end, [](char c) { return c == '.' || c == 'e'; });
  out.advanceTo(hasFloatSyntax ? end : put(end, ".0"));
}

void appendStringElement(Buffer& out, const DecodedTensor& tensor, size_t index) {
  const uint32_t start = tensor.stringOffsets[index];
  const Bytes bytes(tensor.data + start, tensor.stringOffsets[index + 1] - start);
  if (!tensor.name.ends_with("_bytes") && getUtf16Length(asText(bytes))) {
    appendJsonString(out, asText(bytes));
    return;
  }
  out.append(R"({"b64":")");
  appendBase64(out, bytes);
  out.append("\"}");
}

void appendRestElement(Buffer& out, const DecodedTensor& tensor, size_t index) {
  using enum Dtype::Family;
  const Dtype& dtype = *tensor.header.dtype;
  if (dtype.family == kString) {
    appendStringElement(out, tensor, index);
  } else if (dtype.family == kFloat && dtype.bits == 64) {
    appendReal(out, load<double>(tensor.data + (8 * index)), false);
  } else if (dtype.family == kFloat || dtype.family == kSmallFloat) {
    appendReal(out, load<float>(tensor.data + (4 * index)), true);
  } else if (dtype.bits == 1) {
    out.append(tensor.data[index] != 0 ? "true" : "false");
  } else {
    const uint64_t bits = loadInteger(dtype, tensor.data + (dtype.width() * index));
    out.advanceTo(printInteger(out.reserve(kMaxNumberText), bits, dtype.isSigned()));
  }
}

// `index` is the row-major index of the subtensor among those of its `shape`.
void appendSubtensor(Buffer& out, const DecodedTensor& tensor, std::span<const int64_t> shape,
                     uint64_t index) {
  if (shape.empty()) {
    appendRestElement(out, tensor, static_cast<size_t>(index));
    return;
  }
  out.append('[');
  for (int64_t i = 0; i < shape[0]; ++i) {
    if (i > 0) out.append(',');
    appendSubtensor(out, tensor, shape.subspan(1), (index * shape[0]) + i);
  }
  out.append(']');
}

void appendTensors(Buffer& out, std::span<const DecodedTensor> tensors, const PrintOptions& options,
                   uint64_t rowIndex) {
  // Serving omits the name of a single output, and would read an only input "b64" as bytes.
  const bool hasNames =
      tensors.size() > 1 || (options.kind == BodyKind::kRequest && tensors[0].name != "b64");
  for (const DecodedTensor& tensor : tensors) {
    if (hasNames) {
      out.append(&tensor == tensors.data() ? '{' : ',');
      appendJsonString(out, tensor.name);
      out.append(':');
    }
    appendSubtensor(out, tensor, tensor.header.shape.subspan(options.isRowForm ? 1 : 0), rowIndex);
  }
  if (hasNames) out.append('}');
}

bool checkBatchSizes(Context& context, std::span<const DecodedTensor> tensors, BodyKind kind) {
  for (const DecodedTensor& tensor : tensors) {
    const std::span shape = tensor.header.shape;
    if (shape.empty() || (shape[0] == 0 && kind == BodyKind::kRequest)) {
      return context.fail(kInvalidValue,
                          {"row form requires at least 1 row, but \"", sanitizeText(tensor.name),
                           "\" is ", tensor.header.text(), "; use column form"});
    }
    const int64_t expected = tensors[0].header.shape[0];
    if (shape[0] == expected) continue;
    context.fail(
        kInvalidValue,
        {"row form requires one batch size, but \"", sanitizeText(tensors[0].name), "\" has ",
         expected, " and \"", sanitizeText(tensor.name), "\" has ", shape[0], "; use column form"});
    return context.setMismatch(expected, shape[0]);
  }
  return true;
}

}  // namespace

bool checkRestDtype(Context& context, std::string_view name, const Dtype& dtype) {
  if (dtype.componentCount == 1 && dtype.family != Dtype::Family::kMessage) return true;
  return context.fail(kInvalidValue, {"\"", sanitizeText(name), "\" has dtype ", dtype.name,
                                      ", which the REST API cannot represent"});
}

bool printRestBody(Context& context, std::span<const DecodedTensor> tensors,
                   const PrintOptions& options, Buffer& out) {
  if (tensors.empty()) {
    return context.fail(kInvalidValue,
                        {getColumnKey(options.kind), ": expected at least 1 tensor"});
  }
  for (const DecodedTensor& tensor : tensors) {
    TRY(checkRestDtype(context, tensor.name, *tensor.header.dtype));
  }
  if (options.isRowForm) TRY(checkBatchSizes(context, tensors, options.kind));
  out.append('{');
  if (!options.signatureName.empty()) {
    out.append("\"signature_name\":");
    appendJsonString(out, options.signatureName);
    out.append(',');
  }
  out.append('"');
  out.append(options.isRowForm ? getRowKey(options.kind) : getColumnKey(options.kind));
  out.append(options.isRowForm ? "\":[" : "\":");
  const int64_t rowCount = options.isRowForm ? tensors[0].header.shape[0] : 1;
  for (int64_t row = 0; row < rowCount; ++row) {
    if (row > 0) out.append(',');
    appendTensors(out, tensors, options, row);
  }
  out.append(options.isRowForm ? "]}" : "}");
  return true;
}

}  // namespace tensorproto::serving
