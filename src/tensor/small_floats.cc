#include "tensor/small_floats.h"

#include <bit>
#include <cmath>

#include "base/loop_constant.h"

namespace tensorproto {
namespace {

using Specials = FloatFormat::Specials;

constexpr uint32_t kMantissaBits = 23;
constexpr uint32_t kBias = 127;
constexpr uint32_t kInfinity = 0x7f800000;
constexpr uint32_t kQuietNan = 0x7fc00000;

v128_t splat(uint32_t value) { return createLoopConstant(value); }
v128_t splatPowerOfTwo(int exponent) { return splat((kBias + exponent) << kMantissaBits); }

v128_t splatIfUnsignedZero(FloatFormat format, uint32_t value) {
  return splat(format.specials == Specials::kNanForNegativeZero ? value : 0);
}

uint32_t getSignBit(FloatFormat format) {
  return 1U << (format.exponentBits + format.mantissaBits);
}

// Returns the lowest code that is not a finite, positive number.
uint32_t getFirstSpecialCode(FloatFormat format) {
  if (format.specials == Specials::kIeee) return getSignBit(format) - (1U << format.mantissaBits);
  return getSignBit(format) - (format.specials == Specials::kOneNan ? 1 : 0);
}

}  // namespace

void widenFloats(FloatFormat format, std::span<uint32_t> lanes) {
  const uint32_t shift = kMantissaBits - format.mantissaBits;
  if (format.bias == kBias) {
    for (uint32_t& lane : lanes) lane <<= shift;
    return;
  }
  const uint32_t signShift = 31 - format.exponentBits - format.mantissaBits;
  const v128_t magnitudeMask = splat(getSignBit(format) - 1);
  const v128_t rebias = splat((kBias - format.bias) << kMantissaBits);
  const v128_t minNormal = splatPowerOfTwo(1 - format.bias);
  const v128_t maxFiniteCode = splat(getFirstSpecialCode(format) - 1);
  const v128_t nanCode = splat(getSignBit(format));
  const v128_t nanBits = splatIfUnsignedZero(format, kQuietNan);
  const v128_t infinity = splat(kInfinity);
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < lanes.size(); i += 4) {
    const v128_t code = wasm_v128_load(&lanes[i]);
    const v128_t magnitude = wasm_v128_and(code, magnitudeMask);
    const v128_t normal = wasm_i32x4_add(wasm_i32x4_shl(magnitude, shift), rebias);
    // This is the value of a subnormal code, and the greater of the two for any other.
    const v128_t subnormal = wasm_f32x4_sub(wasm_f32x4_add(normal, normal), minNormal);
    const v128_t finite = wasm_i32x4_min(subnormal, normal);
    const v128_t special =
        wasm_v128_or(wasm_v128_and(wasm_i32x4_gt(magnitude, maxFiniteCode), infinity),
                     wasm_v128_and(wasm_i32x4_eq(code, nanCode), nanBits));
    const v128_t sign = wasm_i32x4_shl(wasm_v128_xor(code, magnitude), signShift);
    wasm_v128_store(&lanes[i], wasm_v128_or(wasm_v128_or(finite, special), sign));
  }
}

bool narrowFloats(FloatFormat format, std::span<uint32_t> lanes) {
  const uint32_t shift = kMantissaBits - format.mantissaBits;
  const uint32_t special = getFirstSpecialCode(format);
  const v128_t rebiasAndRound =
      splat((1U << (shift - 1)) - 1 - ((kBias - format.bias) << kMantissaBits));
  const v128_t minNormal = splatPowerOfTwo(1 - format.bias);
  // Adding this leaves a subnormal's code in the low bits, rounded by the processor.
  const v128_t aligner = splatPowerOfTwo(1 - format.bias + static_cast<int>(shift));
  const v128_t overflow = splat(special - (format.specials == Specials::kNone ? 1 : 0));
  const v128_t quietBit =
      splat(format.specials == Specials::kIeee ? 1U << (format.mantissaBits - 1) : 0);
  const v128_t isZeroUnsigned = splatIfUnsignedZero(format, UINT32_MAX);
  const v128_t signMask = splat(getSignBit(format));
  const v128_t magnitudeMask = splat(INT32_MAX);
  const v128_t one = splat(1);
  const v128_t infinity = splat(kInfinity);
  v128_t maxCode = wasm_i32x4_splat(0);
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < lanes.size(); i += 4) {
    const v128_t bits = wasm_v128_load(&lanes[i]);
    const v128_t magnitude = wasm_v128_and(bits, magnitudeMask);
    const v128_t isOdd = wasm_v128_and(wasm_u32x4_shr(magnitude, shift), one);
    const v128_t normal =
        wasm_u32x4_shr(wasm_i32x4_add(wasm_i32x4_add(magnitude, rebiasAndRound), isOdd), shift);
    const v128_t subnormal = wasm_i32x4_sub(wasm_f32x4_add(magnitude, aligner), aligner);
    const v128_t rounded =
        wasm_v128_bitselect(subnormal, normal, wasm_i32x4_gt(minNormal, magnitude));
    maxCode = wasm_u32x4_max(maxCode, rounded);
    const v128_t code = wasm_u32x4_min(rounded, overflow);
    const v128_t quiet = wasm_v128_and(wasm_i32x4_gt(magnitude, infinity), quietBit);
    const v128_t sign =
        wasm_v128_andnot(wasm_v128_and(wasm_i32x4_shr(bits, 31), signMask),
                         wasm_v128_and(wasm_i32x4_eq(code, wasm_i32x4_splat(0)), isZeroUnsigned));
    wasm_v128_store(&lanes[i], wasm_v128_or(wasm_v128_or(code, quiet), sign));
  }
  return wasm_i32x4_all_true(wasm_i32x4_gt(splat(special), maxCode));
}

uint32_t getOverflowThreshold(FloatFormat format) {
  const uint32_t shift = kMantissaBits - format.mantissaBits;
  const uint32_t maxCode = getFirstSpecialCode(format) - 1;
  const uint32_t maxFinite = (maxCode << shift) + ((kBias - format.bias) << kMantissaBits);
  // A tie rounds to the even code.
  return maxFinite + (1U << (shift - 1)) + (maxCode % 2 == 0 ? 1 : 0);
}

uint32_t roundToOdd(double value) {
  const auto nearest = static_cast<float>(value);
  const auto bits = std::bit_cast<uint32_t>(nearest);
  if (nearest == value || std::isnan(value)) return bits;
  return (bits - (std::abs(nearest) > std::abs(value) ? 1 : 0)) | 1;
}

}  // namespace tensorproto
