// The accessors of Tensor.

#include "api/tensor_state.h"

namespace tensorproto {

using namespace api;

namespace {

std::unexpected<Error> createDtypeError(std::string_view expected, const Dtype& actual,
                                        std::string_view advice = "") {
  return std::unexpected(Error{
      .code = kWrongType,
      .reason = concat({"expected a tensor of dtype ", expected, ", got ", actual.name, advice}),
      .expected = std::string(expected),
      .actual = std::string(actual.name)});
}

}  // namespace

std::string_view getName(DataType dtype) {
  const Dtype* found = findDtype(std::to_underlying(dtype));
  return found != nullptr ? found->name : "";
}

DataType Tensor::dtype() const { return static_cast<DataType>(state_->dtype.number()); }
std::span<const int64_t> Tensor::shape() const { return state_->shape; }
size_t Tensor::size() const { return state_->elementCount; }

Result<const void*> Tensor::getStorage(DataType elementType) const {
  const Dtype& requested = *findDtype(std::to_underlying(elementType));
  const Dtype& actual = state_->dtype;
  const bool isSameLayout = requested.family == actual.family &&
                            requested.width() == actual.width() &&
                            requested.componentCount == actual.componentCount;
  // Every bool is a valid uint8_t, but the converse is false.
  if (isSameLayout && (elementType != DataType::kBool || dtype() == DataType::kBool)) {
    return state_->data.data();
  }
  return createDtypeError(requested.name, actual,
                          actual.isNumeric() ? "; Tensor::convert changes the dtype" : "");
}

Result<std::span<const std::byte>> Tensor::bytes() const {
  if (state_->dtype.isNumeric()) return std::as_bytes(state_->data);
  return createError(kWrongType, {"expected a numeric tensor, got dtype ", state_->dtype.name});
}

Result<std::vector<std::string_view>> Tensor::strings() const {
  return catchOutOfMemory([&] -> Result<std::vector<std::string_view>> {
    if (dtype() != DataType::kString) return createDtypeError("string", state_->dtype);
    const auto* offsets = reinterpret_cast<const uint32_t*>(state_->data.data());
    const auto* text = reinterpret_cast<const char*>(offsets + size() + 1);
    std::vector<std::string_view> elements(size());
    for (size_t index = 0; index < elements.size(); ++index) {
      elements[index] = {text + offsets[index], text + offsets[index + 1]};
    }
    return elements;
  });
}

Result<std::span<const Message>> Tensor::messages() const {
  if (state_->dtype.family == Dtype::Family::kMessage) return state_->messages;
  return createDtypeError("resource or variant", state_->dtype);
}

}  // namespace tensorproto
