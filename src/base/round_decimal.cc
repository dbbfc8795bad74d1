#include "base/round_decimal.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

namespace tensorproto {
namespace {

// The largest exponents whose powers of 2 and 5 fit in a limb.
constexpr int kMaxLimbPowerOfTwo = 31;
constexpr int kMaxLimbPowerOfFive = 13;

constexpr auto kPowersOfFive = [] {
  std::array<uint64_t, 18> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 5 * powers[i - 1];
  return powers;
}();

// An unsigned integer that can hold a double's significand times 5^340.
class BigInteger {
 public:
  explicit BigInteger(uint64_t value) {
    limbs_[0] = static_cast<uint32_t>(value);
    limbs_[1] = static_cast<uint32_t>(value >> 32);
  }

  void multiply(uint64_t factor) {
    uint64_t carry = 0;
    for (size_t i = 0; i < size_; ++i, carry >>= 32) {
      carry += limbs_[i] * factor;
      limbs_[i] = static_cast<uint32_t>(carry);
    }
    if (carry != 0) limbs_[size_++] = static_cast<uint32_t>(carry);
  }

  // Returns the remainder.
  uint64_t divide(uint64_t divisor) {
    uint64_t remainder = 0;
    for (size_t i = size_; i-- > 0; remainder %= divisor) {
      remainder = remainder << 32 | limbs_[i];
      limbs_[i] = static_cast<uint32_t>(remainder / divisor);
    }
    if (limbs_[size_ - 1] == 0) --size_;
    return remainder;
  }

  // Returns the 64 bits from the bit at `index`.
  [[nodiscard]] uint64_t getBits(unsigned index) const {
    const auto getLimb = [this](size_t i) -> uint64_t { return i < size_ ? limbs_[i] : 0; };
    const size_t first = index / 32;
    const uint64_t high = getLimb(first + 2) << 32 | getLimb(first + 1);
    return high << (32 - index % 32) | getLimb(first) >> index % 32;
  }

 private:
  std::array<uint32_t, 28> limbs_;
  size_t size_ = 2;
};

struct Quotient {
  uint64_t floor;
  bool isExact;
};

// Returns oddNumber × 2^twos × 5^fives, which must be less than 2^64.
Quotient scaleOddNumber(uint64_t oddNumber, int twos, int fives) {
  BigInteger number(oddNumber);
  for (int rest = fives; rest > 0; rest -= kMaxLimbPowerOfFive) {
    number.multiply(kPowersOfFive[std::min(rest, kMaxLimbPowerOfFive)]);
  }
  for (int rest = twos; rest > 0; rest -= kMaxLimbPowerOfTwo) {
    number.multiply(uint64_t{1} << std::min(rest, kMaxLimbPowerOfTwo));
  }
  uint64_t remainders = 0;
  for (int rest = -fives; rest > 0; rest -= kMaxLimbPowerOfFive) {
    remainders |= number.divide(kPowersOfFive[std::min(rest, kMaxLimbPowerOfFive)]);
  }
  return {.floor = number.getBits(std::max(-twos, 0)), .isExact = twos >= 0 && remainders == 0};
}

}  // namespace

Decimal roundToDecimal(double value, int precision) {
  const auto bits = std::bit_cast<uint64_t>(value);
  const int biasedExponent = std::max(static_cast<int>(bits >> 52), 1);
  const uint64_t significand = bits - (static_cast<uint64_t>(biasedExponent - 1) << 52);
  const int zeroCount = std::countr_zero(significand);
  const int twos = biasedExponent - 1075;

  // 315653 / 2^20 approximates log10(2). The result is the decimal exponent, or 1 less.
  int exponent = (twos + std::bit_width(significand) - 1) * 315653 >> 20;
  const int tens = precision - 1 - exponent;
  // The result is doubled, so its last bit is the rounding bit.
  auto [doubled, isExact] =
      scaleOddNumber(significand >> zeroCount, twos + zeroCount + tens + 1, tens);
  const uint64_t limit = kPowersOfFive[precision] << precision;
  if (doubled >= 2 * limit) {
    isExact = isExact && doubled % 10 == 0;
    doubled /= 10;
    ++exponent;
  }
  const uint64_t digits = (doubled + (isExact ? doubled / 2 % 2 : 1)) / 2;
  if (digits == limit) return {.digits = digits / 10, .exponent = exponent + 1};
  return {.digits = digits, .exponent = exponent};
}

}  // namespace tensorproto
