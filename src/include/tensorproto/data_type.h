#pragma once

#include <cstdint>

// The one table of dtypes, in the order of TensorFlow's DataType numbers, from 1:
//
//   X(enumerator, name, family, bits, typed field[, components[, small float format]])
//
// The columns after the enumerator initialize the library's internal `Dtype`, and the build
// generates the JavaScript array types and traits from them.
// clang-format off
#define TENSORPROTO_DATA_TYPES(X) \
  X(kFloat32, "float32", kFloat, 32, kFloatVal) \
  X(kFloat64, "float64", kFloat, 64, kDoubleVal) \
  X(kInt32, "int32", kSigned, 32, kIntVal) \
  X(kUint8, "uint8", kUnsigned, 8, kIntVal) \
  X(kInt16, "int16", kSigned, 16, kIntVal) \
  X(kInt8, "int8", kSigned, 8, kIntVal) \
  X(kString, "string", kString, 0, kStringVal) \
  X(kComplex64, "complex64", kFloat, 32, kScomplexVal, 2) \
  X(kInt64, "int64", kSigned, 64, kInt64Val) \
  X(kBool, "bool", kUnsigned, 1, kBoolVal) \
  X(kQint8, "qint8", kSigned, 8, kIntVal) \
  X(kQuint8, "quint8", kUnsigned, 8, kIntVal) \
  X(kQint32, "qint32", kSigned, 32, kIntVal) \
  X(kBfloat16, "bfloat16", kSmallFloat, 16, kHalfVal, 1, {8, 7, 127, kIeee}) \
  X(kQint16, "qint16", kSigned, 16, kIntVal) \
  X(kQuint16, "quint16", kUnsigned, 16, kIntVal) \
  X(kUint16, "uint16", kUnsigned, 16, kIntVal) \
  X(kComplex128, "complex128", kFloat, 64, kDcomplexVal, 2) \
  X(kFloat16, "float16", kSmallFloat, 16, kHalfVal, 1, {5, 10, 15, kIeee}) \
  X(kResource, "resource", kMessage, 0, kResourceHandleVal) \
  X(kVariant, "variant", kMessage, 0, kVariantVal) \
  X(kUint32, "uint32", kUnsigned, 32, kUint32Val) \
  X(kUint64, "uint64", kUnsigned, 64, kUint64Val) \
  X(kFloat8E5m2, "float8_e5m2", kSmallFloat, 8, kFloat8Val, 1, {5, 2, 15, kIeee}) \
  X(kFloat8E4m3fn, "float8_e4m3fn", kSmallFloat, 8, kFloat8Val, 1, {4, 3, 7, kOneNan}) \
  X(kFloat8E4m3fnuz, "float8_e4m3fnuz", kSmallFloat, 8, kFloat8Val, 1, {4, 3, 8, kNanForNegativeZero}) \
  X(kFloat8E4m3b11fnuz, "float8_e4m3b11fnuz", kSmallFloat, 8, kFloat8Val, 1, {4, 3, 11, kNanForNegativeZero}) \
  X(kFloat8E5m2fnuz, "float8_e5m2fnuz", kSmallFloat, 8, kFloat8Val, 1, {5, 2, 16, kNanForNegativeZero}) \
  X(kInt4, "int4", kSigned, 4, kIntVal) \
  X(kUint4, "uint4", kUnsigned, 4, kIntVal) \
  X(kInt2, "int2", kSigned, 2, kIntVal) \
  X(kUint2, "uint2", kUnsigned, 2, kIntVal) \
  X(kFloat4E2m1fn, "float4_e2m1fn", kSmallFloat, 4, kFloat8Val, 1, {2, 1, 1, kNone})
// clang-format on

namespace tensorproto {

// The values are those of TensorFlow's enum DataType.
enum class DataType : int32_t {
  kInvalid = 0,
#define TENSORPROTO_ENUMERATOR(enumerator, ...) enumerator,
  TENSORPROTO_DATA_TYPES(TENSORPROTO_ENUMERATOR)
#undef TENSORPROTO_ENUMERATOR
};

}  // namespace tensorproto
