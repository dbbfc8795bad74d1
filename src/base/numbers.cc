#include "base/numbers.h"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "base/round_decimal.h"

namespace tensorproto {
namespace {

// Prints as "%.*g" does, except that NaN has no sign.
[[gnu::noinline]] char* printDigits(char* out, double value, int precision) {
  if (std::isnan(value)) return std::ranges::copy(std::string_view("nan"), out).out;
  if (std::isinf(value) || value == 0) return printShortest(out, value);
  if (value < 0) *out++ = '-';
  const auto [digits, exponent] = roundToDecimal(std::abs(value), precision);
  const bool isScientific = exponent < -4 || exponent >= precision;
  // The digits start at out[1], and those before the point then move left to make space for it.
  const int zeroCount = isScientific ? 0 : std::max(-exponent, 0);
  char* end = printInteger(std::fill_n(out + 1, zeroCount, '0'), digits, false);
  const int integerDigitCount = isScientific ? 1 : std::max(exponent, 0) + 1;
  *std::copy(out + 1, out + 1 + integerDigitCount, out) = '.';
  while (end[-1] == '0') --end;
  if (end[-1] == '.') --end;
  if (!isScientific) return end;
  *end++ = 'e';
  *end++ = exponent < 0 ? '-' : '+';
  if (std::abs(exponent) < 10) *end++ = '0';
  return printInteger(end, std::abs(exponent), false);
}

template <typename T>
char* printRoundTrip(char* out, T value, int shortPrecision, int fullPrecision) {
  char* end = printDigits(out, value, shortPrecision);
  if (!std::isfinite(value) || static_cast<T>(parseDouble({out, end})) == value) return end;
  return printDigits(out, value, fullPrecision);
}

}  // namespace

char* printInteger(char* out, uint64_t bits, bool isSigned) {
  if (isSigned && static_cast<int64_t>(bits) < 0) {
    *out++ = '-';
    bits = 0 - bits;
  }
  return fmt::format_to(out, FMT_COMPILE("{}"), bits);
}

char* printFloat(char* out, float value) {
  // protoc checks the 6-digit round trip with strtof, which reports a subnormal as out of range.
  if (std::fpclassify(value) == FP_SUBNORMAL) return printDigits(out, value, 9);
  return printRoundTrip(out, value, 6, 9);
}

char* printDouble(char* out, double value) { return printRoundTrip(out, value, 15, 17); }

char* printShortest(char* out, float value) {
  // Most parsers round to a double first. This is the only float that double rounding changes.
  constexpr float kDoubleRoundedValue = 7.038531e-26F;
  if (std::abs(value) == kDoubleRoundedValue) return printFloat(out, value);
  return fmt::format_to(out, FMT_COMPILE("{}"), value);
}

char* printShortest(char* out, double value) {
  return fmt::format_to(out, FMT_COMPILE("{}"), value);
}

[[gnu::noinline]] double parseDouble(std::string_view text) {
  // For an out-of-range value, fast_float still stores the nearest zero or infinity.
  double value = 0;
  fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace tensorproto
