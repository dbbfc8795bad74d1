#pragma once

#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "tensor/fields.h"
#include "tensor/small_floats.h"

namespace tensorproto {

// The storage format of one DataType's elements.
struct Dtype {
  enum class Family : uint8_t { kSigned, kUnsigned, kFloat, kSmallFloat, kString, kMessage };

  std::string_view name;
  Family family;
  // The bit width of one component. A bool is an unsigned integer of one bit.
  uint8_t bits;
  TensorField typedField;
  // The number of components of an element: 2 for complex dtypes.
  uint8_t componentCount = 1;
  FloatFormat format{};

  // Returns its number in the enum DataType.
  [[nodiscard]] int32_t number() const;
  // Returns the byte size of one component in tensor_content.
  [[nodiscard]] uint32_t width() const { return (bits + 7U) / 8; }
  [[nodiscard]] bool isNumeric() const { return family < Family::kString; }
  [[nodiscard]] bool isSigned() const { return family == Family::kSigned; }

  // The range of an integer dtype, or of a small float's bit patterns. `bits` must be below 64.
  [[nodiscard]] int64_t lowest() const { return isSigned() ? -(int64_t{1} << (bits - 1)) : 0; }
  [[nodiscard]] int64_t highest() const { return lowest() + (int64_t{1} << bits) - 1; }
};

// The number of a `_REF` dtype is that of its base dtype plus this offset.
inline constexpr int64_t kRefDtypeOffset = 100;

// Returns null if `number` is not a dtype. For a `_REF` dtype, returns its base dtype.
const Dtype* findDtype(int64_t number);

// Loads one element of an integer or bool `dtype`, sign-extended if `dtype` is signed.
inline uint64_t loadInteger(const Dtype& dtype, const void* element) {
  const uint32_t width = dtype.width();
  const uint64_t bits = width == 8   ? load<uint64_t>(element)
                        : width == 4 ? load<uint32_t>(element)
                        : width == 2 ? load<uint16_t>(element)
                                     : load<uint8_t>(element);
  const uint64_t signBit = dtype.isSigned() ? uint64_t{1} << ((8 * width) - 1) : 0;
  return (bits ^ signBit) - signBit;
}

}  // namespace tensorproto
