#pragma once

#include <cstdint>
#include <span>

namespace tensorproto {

// A floating-point format of 16 bits or fewer: a sign, an exponent and a mantissa.
struct FloatFormat {
  enum class Specials : uint8_t {
    // Infinities and NaNs have the highest exponent.
    kIeee,
    // "fn": no infinity, and all ones is NaN.
    kOneNan,
    // "fnuz": no infinity, and NaN uses the encoding of negative zero.
    kNanForNegativeZero,
    kNone,
  };

  uint8_t exponentBits = 0;
  uint8_t mantissaBits = 0;
  uint8_t bias = 0;
  Specials specials = Specials::kNone;
};

// Both convert in place between a format's codes and float32 bits, four lanes at a time, so
// `lanes` has capacity up to a multiple of four.

// Converts codes to float32 bits, exactly.
void widenFloats(FloatFormat format, std::span<uint32_t> lanes);

// Rounds to nearest even. Overflow gives infinity, else NaN, else the largest value, as
// TensorFlow's casts do. A format with no NaN requires input with no NaN. Returns true only if
// every value was finite and in range. The unused lanes count too.
bool narrowFloats(FloatFormat format, std::span<uint32_t> lanes);

// Returns the float32 bits of the smallest magnitude that rounds above the format's finite range.
uint32_t getOverflowThreshold(FloatFormat format);

// Returns the float32 bits that narrowFloats rounds as it would round `value` itself. A plain cast
// would round twice.
uint32_t roundToOdd(double value);

}  // namespace tensorproto
