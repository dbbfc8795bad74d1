#include "tensor/dtype.h"

#include <array>

#include "tensorproto/data_type.h"

namespace tensorproto {
namespace {

using enum Dtype::Family;
using enum FloatFormat::Specials;
using enum TensorField;

#define TENSORPROTO_DTYPE(enumerator, ...) Dtype{__VA_ARGS__},
constexpr std::array kDtypes = {TENSORPROTO_DATA_TYPES(TENSORPROTO_DTYPE)};
#undef TENSORPROTO_DTYPE

}  // namespace

int32_t Dtype::number() const { return static_cast<int32_t>(this - kDtypes.data()) + 1; }

const Dtype* findDtype(int64_t number) {
  const auto index =
      static_cast<uint64_t>(number - (number > kRefDtypeOffset ? kRefDtypeOffset : 0) - 1);
  return index < kDtypes.size() ? &kDtypes[index] : nullptr;
}

}  // namespace tensorproto
