#include "tensor/header.h"

namespace tensorproto {
namespace {

constexpr size_t kMaxRank = 254;

}  // namespace

COLD std::string TensorHeader::text() const {
  std::string out = concat({dtype->name, "["});
  for (const int64_t& size : shape) out += concat({&size == shape.data() ? "" : ",", size});
  return out + "]";
}

bool makeHeader(Context& context, int64_t dtype, std::span<const int64_t> shape,
                TensorHeader& header) {
  header = {.dtype = findDtype(dtype), .shape = shape, .elementCount = 0};
  if (dtype == 0) return context.fail(kInvalidTensor, {"the tensor's dtype is not set"});
  if (header.dtype == nullptr) {
    return context.fail(kInvalidTensor, {"dtype ", dtype, " is unknown"});
  }
  if (shape.size() > kMaxRank) {
    return context.fail(kInvalidTensor, {"the shape has ", shape.size(),
                                         " dimensions; TensorFlow allows ", kMaxRank});
  }
  // A double is exact up to kMaxSafeInteger, and does not wrap past it.
  double count = 1;
  for (const int64_t size : shape) {
    if (size < 0) {
      return context.fail(kInvalidTensor, {header.text(), " has a negative dimension; a tensor ",
                                           "with values needs a shape that is fully known"});
    }
    count = size == 0 ? 0 : count * static_cast<double>(size);
    if (static_cast<uint64_t>(size) > kMaxSafeInteger) {
      return context.fail(kInvalidTensor, {header.text(), " has a dimension that is too large"});
    }
  }
  if (count > static_cast<double>(kMaxSafeInteger)) {
    return context.fail(kInvalidTensor, {header.text(), " has too many elements"});
  }
  header.elementCount = static_cast<uint64_t>(count);
  return true;
}

std::span<const int64_t> readShape(Context& context, MessageRef shape) {
  const Field& dim = getDimField(shape.type());
  const Field& size = getSizeField(*dim.message);
  const List dims = shape.list(dim);
  auto* sizes = reinterpret_cast<int64_t*>(context.arena.allocate(uint64_t{8} * dims.size()));
  for (uint32_t i = 0; i < dims.size(); ++i) {
    const MessageRef dimension(*dim.message, dims[i].slots);
    sizes[i] = dimension.has(size) ? static_cast<int64_t>(dimension.get(size).bits) : 0;
  }
  return {sizes, dims.size()};
}

bool readHeader(Context& context, MessageRef tensor, TensorHeader& header) {
  const Field& dtype = getField(tensor, TensorField::kDtype);
  const Field& shape = getField(tensor, TensorField::kShape);
  return makeHeader(
      context, tensor.has(dtype) ? static_cast<int64_t>(tensor.get(dtype).bits) : 0,
      tensor.has(shape) ? readShape(context, tensor.child(shape)) : std::span<const int64_t>(),
      header);
}

bool checkTensorSize(Context& context, const TensorHeader& header, uint64_t elementBytes,
                     double otherBytes) {
  const double size =
      (static_cast<double>(header.elementCount) * static_cast<double>(elementBytes)) + otherBytes;
  if (size <= static_cast<double>(context.limits.maxTensorBytes)) return true;
  context.fail(kLimitExceeded, {header.text(), " exceeds the size limit of ",
                                context.limits.maxTensorBytes, " bytes for a tensor"});
  context.setMismatch(context.limits.maxTensorBytes, static_cast<uint64_t>(std::min(size, 0x1p63)));
  return context.setHint(ErrorHint::kRaiseMaxTensorBytes);
}

bool failTensor(Context& context, const Field& field, Fragments reason) {
  context.fail(kInvalidTensor, reason);
  context.error.path = field.name;
  return false;
}

}  // namespace tensorproto
