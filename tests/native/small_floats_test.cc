// Tests the kernels for floats of at most 16 bits against each format's arithmetic definition.
#include "tensor/small_floats.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <vector>

#include "tensor/dtype.h"

namespace tensorproto::test {
namespace {

using enum FloatFormat::Specials;

std::vector<const Dtype*> listSmallFloats() {
  std::vector<const Dtype*> dtypes;
  for (int number = 1; number < 100; ++number) {
    const Dtype* dtype = findDtype(number);
    if (dtype != nullptr && dtype->family == Dtype::Family::kSmallFloat) dtypes.push_back(dtype);
  }
  return dtypes;
}

class SmallFloat : public testing::TestWithParam<const Dtype*> {
 protected:
  // Returns the value of a positive `code`, ignoring special encodings.
  double getMagnitude(uint32_t code) const {
    const int exponent = code >> format.mantissaBits;
    const double fraction = std::ldexp(code % (1U << format.mantissaBits), -format.mantissaBits);
    return exponent == 0 ? std::ldexp(fraction, 1 - format.bias)
                         : std::ldexp(1 + fraction, exponent - format.bias);
  }

  double getValue(uint32_t code) const {
    const uint32_t positive = code % sign;
    const uint32_t infinity = ((1U << format.exponentBits) - 1) << format.mantissaBits;
    if (format.specials == kIeee && positive > infinity) return NAN;
    if (format.specials == kOneNan && positive == sign - 1) return NAN;
    if (format.specials == kNanForNegativeZero && code == sign) return NAN;
    const bool isInfinite = format.specials == kIeee && positive == infinity;
    return (isInfinite ? HUGE_VAL : getMagnitude(positive)) * (code >= sign ? -1 : 1);
  }

  uint32_t findMaxCode() const {
    uint32_t code = sign - 1;
    while (!std::isfinite(getValue(code))) --code;
    return code;
  }

  // Returns the expected result for a value whose magnitude rounds to `code`, which may exceed
  // `maxCode`.
  double getRoundedValue(uint32_t code, bool isNegative) const {
    if (code == 0 && format.specials == kNanForNegativeZero) return 0;
    double magnitude = getMagnitude(std::min(code, maxCode));
    if (code > maxCode && format.specials != kNone) {
      magnitude = format.specials == kIeee ? HUGE_VAL : NAN;
    }
    return isNegative ? -magnitude : magnitude;
  }

  void expectNarrowsTo(double magnitude, uint32_t code) const {
    uint32_t lanes[4] = {roundToOdd(magnitude), roundToOdd(-magnitude)};
    narrowFloats(format, lanes);
    if (lanes[0] < 2 * sign && isSameValue(getValue(lanes[0]), getRoundedValue(code, false)) &&
        lanes[1] < 2 * sign && isSameValue(getValue(lanes[1]), getRoundedValue(code, true))) {
      return;
    }
    FAIL() << "±" << magnitude << ": expected code " << code << ", got " << lanes[0] << " and "
           << lanes[1];
  }

  static bool isSameValue(double a, double b) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  }

  const FloatFormat format = GetParam()->format;
  const uint32_t sign = 1U << (format.exponentBits + format.mantissaBits);
  const uint32_t maxCode = findMaxCode();
};

TEST_P(SmallFloat, EveryCodeWidensExactly) {
  std::vector<uint32_t> lanes(2 * sign);
  for (uint32_t code = 0; code < lanes.size(); ++code) lanes[code] = code;
  widenFloats(format, lanes);
  for (uint32_t code = 0; code < lanes.size(); ++code) {
    ASSERT_TRUE(isSameValue(std::bit_cast<float>(lanes[code]), getValue(code))) << code;
  }
}

TEST_P(SmallFloat, EveryValueAndTieNarrowsToNearestEven) {
  for (uint32_t code = 0; code <= maxCode && !HasFailure(); ++code) {
    const double tie = (getMagnitude(code) + getMagnitude(code + 1)) / 2;
    expectNarrowsTo(getMagnitude(code), code);
    expectNarrowsTo(std::nextafter(tie, 0), code);
    expectNarrowsTo(tie, code + (code % 2));
    expectNarrowsTo(std::nextafter(tie, HUGE_VAL), code + 1);
  }
}

TEST_P(SmallFloat, ExtremeValuesOverflowOrUnderflow) {
  expectNarrowsTo(1e300, maxCode + 1);
  expectNarrowsTo(HUGE_VAL, maxCode + 1);
  expectNarrowsTo(1e-300, 0);
}

TEST_P(SmallFloat, NanStaysNan) {
  if (format.specials == kNone) GTEST_SKIP() << "the format has no NaN";
  uint32_t lanes[4] = {0x7f800001, 0x7fc00000, 0xffc00000, 0xffffffff};
  narrowFloats(format, lanes);
  for (const uint32_t code : lanes) EXPECT_TRUE(code < 2 * sign && std::isnan(getValue(code)));
}

INSTANTIATE_TEST_SUITE_P(, SmallFloat, testing::ValuesIn(listSmallFloats()),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace tensorproto::test
