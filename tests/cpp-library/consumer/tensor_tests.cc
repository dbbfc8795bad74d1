#include <algorithm>
#include <array>
#include <cmath>

#include "check.h"

using namespace tensorproto;
using enum ErrorCode;

template <typename T>
static void checkRoundTrip(std::string_view dtypeName, std::array<T, 2> values) {
  const std::vector<std::byte> bytes = encodeTensor(createTensor({1, 2}, values).value()).value();
  const std::expected<Tensor, Error> tensor = decodeTensor(bytes);
  check(getName(tensor->dtype()) == dtypeName, dtypeName);
  check(std::ranges::equal(tensor->shape(), std::array{1, 2}), dtypeName);
  check(std::ranges::equal(tensor->values<T>().value(), values), dtypeName);
}

TEST(mapsElementTypesToDtypes) {
  checkRoundTrip<bool>("bool", {true, false});
  checkRoundTrip<int8_t>("int8", {-128, 127});
  checkRoundTrip<uint8_t>("uint8", {0, 255});
  checkRoundTrip<int16_t>("int16", {-300, 300});
  checkRoundTrip<uint16_t>("uint16", {1, 65535});
  checkRoundTrip<int32_t>("int32", {INT32_MIN, 1});
  checkRoundTrip<uint32_t>("uint32", {UINT32_MAX, 1});
  checkRoundTrip<int64_t>("int64", {INT64_MIN, 1});
  checkRoundTrip<long long>("int64", {INT64_MAX, 1});
  checkRoundTrip<uint64_t>("uint64", {UINT64_MAX, 1});
  checkRoundTrip<float>("float32", {0.5, -1});
  checkRoundTrip<double>("float64", {0.1, 1e300});
  checkRoundTrip<std::complex<float>>("complex64", {{{1, 2}, {3, 4}}});
  checkRoundTrip<std::complex<double>>("complex128", {{{1, 2}, {3, 4}}});
}

TEST(encodesTensorBytes) {
  const Tensor scalar = createTensor({}, std::array{7}).value();
  check(std::ranges::equal(encodeTensor(scalar, {.typedFields = true}).value(),
                           toBytes({"\x08\x03\x12\x00\x3a\x01\x07", 7})));
  const Tensor empty = createTensor({0, 3}, std::vector<float>()).value();
  check(decodeTensor(encodeTensor(empty).value()).value().values<float>().value().empty());
  const std::vector<std::string> words = {"a", "", "\xff"};
  check(std::ranges::equal(createTensor({3}, words).value().strings().value(), words));

  const Tensor narrow =
      createTensor({2}, std::array{-8, 7}).value().convert(DataType::kInt4).value();
  check(toTensorProto(narrow).value().get<std::string>("tensor_content") == "\x08\x07");
  check(narrow.values<int8_t>().value()[0] == -8);
}

TEST(convertsDtypes) {
  const Tensor source = createTensor({3}, std::array{1.0, -2.0, 300.0}).value();
  const Tensor half = source.convert(DataType::kFloat16).value();
  check(std::ranges::equal(half.bytes().value(), toBytes({"\x00\x3c\x00\xc0\xb0\x5c", 6})));
  const Tensor integers =
      half.convert(DataType::kBfloat16).value().convert(DataType::kQint16).value();
  check(std::ranges::equal(integers.values<int16_t>().value(), std::array{1, -2, 300}));
  checkError(source.convert(DataType::kInt8), kInvalidValue, "300");
  checkError(source.convert(DataType::kString), kWrongType, "numeric");
  checkError(source.convert(DataType::kComplex64), kWrongType, "complex");
  checkError(source.convert(static_cast<DataType>(99)), kInvalidTensor, "99");

  const Tensor large = createTensor({}, std::array{1e10}).value();
  checkError(large.convert(DataType::kFloat16), kInvalidValue, "ConvertOptions::allowOverflow");
  const Tensor infinite = large.convert(DataType::kFloat16, {.allowOverflow = true})
                              .value()
                              .convert(DataType::kFloat32)
                              .value();
  check(std::isinf(infinite.values<float>().value()[0]));
}

TEST(rejectsInvalidTensors) {
  const Tensor pixels = createTensor({2}, std::array<uint8_t, 2>{1, 2}).value();
  checkError(pixels.values<float>(), kWrongType, "float32, got uint8");
  checkError(pixels.values<bool>(), kWrongType, "bool");
  checkError(pixels.values<int8_t>(), kWrongType, "int8");
  checkError(pixels.convert(DataType::kFloat16).value().values<uint16_t>(), kWrongType, "float16");
  checkError(pixels.strings(), kWrongType, "string");
  checkError(pixels.messages(), kWrongType, "variant");
  checkError(createTensor({2, 2}, std::array{1, 2, 3}), kInvalidTensor, "int32[2,2]");
  checkError(createTensor({-1}, std::array{1}), kInvalidTensor, "negative");
  checkError(createTensor({2}, std::vector<std::string>{"a"}), kInvalidTensor, "string[2]");
  checkError(createTensorFromBytes(DataType::kBool, {1}, toBytes("\x02")), kInvalidTensor, "bool");
  checkError(createTensorFromBytes(DataType::kString, {1}, toBytes("a")), kWrongType, "numeric");
  checkError(createTensor(DataType::kVariant, {}, std::array{createMessage("Event").value()}),
             kWrongType, "VariantTensorDataProto");

  const Message fill =
      parseText("TensorProto", "dtype: DT_FLOAT tensor_shape { dim { size: 1000 } } float_val: 1")
          .value();
  checkError(decodeTensor(fill.encode(), {.maxTensorBytes = 3999}), kLimitExceeded,
             "Limits::maxTensorBytes");
  const Message request =
      parseText("PredictRequest", R"(inputs { key: "x" value { dtype: DT_FLOAT int_val: 1 } })")
          .value();
  checkError(decodeTensor(request, R"(inputs["x"])"), kInvalidTensor, R"(inputs["x"].int_val: )");
  checkError(decodeTensor(request, R"(inputs["y"])"), kMissingField, "no such key");
  checkError(decodeTensor(request), kWrongType, "tensorflow.TensorProto");
}

TEST(reportsFailedAllocation) {
  const Message fill =
      parseText("TensorProto", "dtype: DT_DOUBLE tensor_shape { dim { size: 1000000000000000 } }")
          .value();
  checkError(decodeTensor(fill.encode(), {.maxTensorBytes = UINT64_MAX}), kOutOfMemory, "memory");
}
