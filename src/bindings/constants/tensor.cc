#include <string>

#include "bindings/constants/printer.h"
#include "bindings/tensors.h"
#include "tensor/dtype.h"

namespace tensorproto::constants {
namespace {

using enum Dtype::Family;

std::string_view getFamilyName(Dtype::Family family) {
  switch (family) {
    case kSigned:
      return "signed";
    case kUnsigned:
      return "unsigned";
    case kFloat:
      return "float";
    case kSmallFloat:
      return "smallFloat";
    case kString:
      return "string";
    case kMessage:
      return "message";
  }
}

// Returns the typed array that holds a decoded tensor of `dtype`.
std::string getArrayType(const Dtype& dtype) {
  if (!dtype.isNumeric()) return "undefined";
  if (dtype.family == kSmallFloat) return "Float32Array";
  if (dtype.family == kFloat) return concat({"Float", dtype.bits, "Array"});
  return concat({dtype.bits == 64 ? "Big" : "", dtype.isSigned() ? "Int" : "Uint",
                 8 * dtype.width(), "Array"});
}

void printDtypeTable(std::string_view name, std::string (*formatRow)(const Dtype&)) {
  printLine({"export const ", name, " = {"});
  for (int32_t number = 1; const Dtype* dtype = findDtype(number); ++number) {
    printLine({"  ", dtype->name, ": ", formatRow(*dtype), ","});
  }
  printLine({"} as const;"});
}

const Section kDtypes([] {
  printDtypeTable("ARRAY_TYPES", getArrayType);
  printDtypeTable("DTYPE_TRAITS", [](const Dtype& dtype) {
    return concat({"{ family: \"", getFamilyName(dtype.family), "\", bits: ", dtype.bits,
                   ", componentCount: ", dtype.componentCount, " }"});
  });
  printNumber("REF_DTYPE_OFFSET", kRefDtypeOffset);
});

const Section kLayouts([] {
  using bindings::DecodedTensor;
  using bindings::TensorRequest;
  printWords("DECODED_TENSOR_MESSAGES", offsetof(DecodedTensor, messages));
  printWords("DECODED_TENSOR_DTYPE", offsetof(DecodedTensor, dtype));
  printWords("DECODED_TENSOR_RANK", offsetof(DecodedTensor, rank));
  printWords("DECODED_TENSOR_SHAPE", offsetof(DecodedTensor, shape));
  printWords("TENSOR_REQUEST_VALUES", offsetof(TensorRequest, values));
  printWords("TENSOR_REQUEST_SHAPE", offsetof(TensorRequest, shape));
  printWords("TENSOR_REQUEST_DTYPE", offsetof(TensorRequest, dtype));
  printWords("TENSOR_REQUEST_ARRAY_DTYPE", offsetof(TensorRequest, arrayDtype));
  printWords("TENSOR_REQUEST_ARE_BITS", offsetof(TensorRequest, areBits));
  printWords("TENSOR_REQUEST_USES_TYPED_FIELD", offsetof(TensorRequest, usesTypedField));
  printWords("TENSOR_REQUEST_ALLOWS_OVERFLOW", offsetof(TensorRequest, allowsOverflow));
  printWords("TENSOR_REQUEST_IS_ENCODED", offsetof(TensorRequest, isEncoded));
  printWords("TENSOR_REQUEST_WORDS", sizeof(TensorRequest));
});

}  // namespace
}  // namespace tensorproto::constants
