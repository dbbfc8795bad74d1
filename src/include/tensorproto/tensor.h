#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensorproto/data_type.h"
#include "tensorproto/message.h"

namespace tensorproto {

namespace api {
struct TensorState;
}

// Returns TensorFlow's Python name for `dtype`, such as "float32", or "" for an invalid value.
[[nodiscard]] std::string_view getName(DataType dtype);

// The C++ types of numeric tensor elements.
template <typename T>
concept NumericElement =
    detail::OneOf<T, bool, signed char, unsigned char, short, unsigned short, int, unsigned, long,
                  unsigned long, long long, unsigned long long, float, double, std::complex<float>,
                  std::complex<double>>;

// Returns the dtype that corresponds to T.
template <NumericElement T>
consteval DataType getDataType() {
  using enum DataType;
  if (std::same_as<T, bool>) return kBool;
  if (std::floating_point<T>) return sizeof(T) == 4 ? kFloat32 : kFloat64;
  if (!std::integral<T>) return sizeof(T) == 8 ? kComplex64 : kComplex128;
  const bool isSigned = std::signed_integral<T>;
  if (sizeof(T) == 1) return isSigned ? kInt8 : kUint8;
  if (sizeof(T) == 2) return isSigned ? kInt16 : kUint16;
  if (sizeof(T) == 4) return isSigned ? kInt32 : kUint32;
  return isSigned ? kInt64 : kUint64;
}

// Options for Tensor::convert.
struct ConvertOptions {
  // Casts a value beyond the range of a floating-point dtype as TensorFlow does, to infinity, NaN
  // or the maximum. By default such a value is an error.
  bool allowOverflow = false;
  Limits limits = {};
};

// An immutable, dense, row-major tensor. Copies share its memory, and the views that it returns are
// valid as long as one copy exists. Several threads may use it at once.
class Tensor {
 public:
  explicit Tensor(std::shared_ptr<const api::TensorState> state) : state_(std::move(state)) {}
  // There is no move constructor, so a tensor is never empty.
  Tensor(const Tensor&) = default;
  Tensor& operator=(const Tensor&) = default;

  [[nodiscard]] DataType dtype() const;
  // The dimension sizes. A scalar has none.
  [[nodiscard]] std::span<const int64_t> shape() const;
  // The element count.
  [[nodiscard]] size_t size() const;

  // Returns the elements without a copy. T must be their type in memory; for example, int8_t for
  // int8, qint8, int4 and int2. For a float of under 32 bits, use convert() or bytes().
  template <NumericElement T>
  [[nodiscard]] Result<std::span<const T>> values() const {
    return getStorage(getDataType<T>()).transform([this](const void* data) {
      return std::span(static_cast<const T*>(data), size());
    });
  }
  // Returns the memory of a numeric tensor. An element of under 8 bits occupies one byte.
  [[nodiscard]] Result<std::span<const std::byte>> bytes() const;
  // Returns the elements of a string tensor, which may be any bytes.
  [[nodiscard]] Result<std::vector<std::string_view>> strings() const;
  // Returns the ResourceHandleProto or VariantTensorDataProto messages of a resource or variant.
  [[nodiscard]] Result<std::span<const Message>> messages() const;

  // Converts a numeric tensor to `dtype`. Floats round to nearest even. For an integer dtype, a
  // value that is fractional or out of range is an error.
  [[nodiscard]] Result<Tensor> convert(DataType dtype, const ConvertOptions& options = {}) const;

 private:
  friend struct api::TensorState;

  [[nodiscard]] Result<const void*> getStorage(DataType elementType) const;

  std::shared_ptr<const api::TensorState> state_;
};

// A shape argument: a braced list such as {2, 3}, {} for a scalar, or a contiguous range of
// int64_t.
class ShapeView : public std::span<const int64_t> {
 public:
  ShapeView(std::initializer_list<int64_t> sizes) : span(sizes.begin(), sizes.size()) {}
  template <std::convertible_to<span> Sizes>
  ShapeView(const Sizes& sizes) : span(sizes) {}
};

// Decodes a binary TensorProto.
[[nodiscard]] Result<Tensor> decodeTensor(std::span<const std::byte> bytes,
                                          const Limits& limits = {});
// Decodes the TensorProto at `path`, or `message` itself if `path` is empty, within its limits.
[[nodiscard]] Result<Tensor> decodeTensor(const Message& message, std::string_view path = {});

// Copies the memory of a numeric tensor, such as the result of TF_TensorData or Tensor::bytes.
[[nodiscard]] Result<Tensor> createTensorFromBytes(DataType dtype, ShapeView shape,
                                                   std::span<const std::byte> bytes,
                                                   const Limits& limits = {});

// Copies `values` into a tensor whose dtype corresponds to their type.
template <std::ranges::contiguous_range Values>
  requires NumericElement<std::ranges::range_value_t<Values>>
[[nodiscard]] Result<Tensor> createTensor(ShapeView shape, const Values& values,
                                          const Limits& limits = {}) {
  return createTensorFromBytes(getDataType<std::ranges::range_value_t<Values>>(), shape,
                               std::as_bytes(std::span(values)), limits);
}

// These create a string tensor.
[[nodiscard]] Result<Tensor> createTensor(ShapeView shape, std::span<const std::string_view> values,
                                          const Limits& limits = {});
[[nodiscard]] Result<Tensor> createTensor(ShapeView shape, std::span<const std::string> values,
                                          const Limits& limits = {});
// Creates a tensor of the dtype kResource or kVariant.
[[nodiscard]] Result<Tensor> createTensor(DataType dtype, ShapeView shape,
                                          std::span<const Message> values,
                                          const Limits& limits = {});

// Options for writing a TensorProto.
struct TensorProtoOptions {
  // Stores numbers in float_val, int_val and so on, instead of tensor_content.
  bool typedFields = false;
  Limits limits = {};
};

// Returns a binary TensorProto.
[[nodiscard]] Result<std::vector<std::byte>> encodeTensor(const Tensor& tensor,
                                                          const TensorProtoOptions& options = {});
// Returns a TensorProto as a message, for example to set in a PredictRequest.
[[nodiscard]] Result<Message> toTensorProto(const Tensor& tensor,
                                            const TensorProtoOptions& options = {});

}  // namespace tensorproto
