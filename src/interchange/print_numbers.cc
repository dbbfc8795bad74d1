#include "interchange/print_numbers.h"

#include <array>
#include <bit>
#include <cmath>

#include "base/concat.h"
#include "base/numbers.h"
#include "base/round_decimal.h"

namespace tensorproto {
namespace {

using enum Dtype::Family;

template <typename T>
char* printAnyFloat(char* out, T value) {
  return std::isfinite(value) ? printShortest(out, value) : printDouble(out, value);
}

uint32_t encodeSmallFloat(FloatFormat format, double value) {
  std::array<uint32_t, 4> lanes{roundToOdd(value)};
  narrowFloats(format, lanes);
  return lanes[0];
}

float decodeSmallFloat(FloatFormat format, uint32_t code) {
  std::array<uint32_t, 4> lanes{code};
  widenFloats(format, lanes);
  return std::bit_cast<float>(lanes[0]);
}

// Rounds a small float, which is finite and not zero, to `precision` significant decimal digits.
double roundToDigits(double value, int precision) {
  // Up to this power of ten, a product with a small float is exact.
  constexpr double kMaxExactScale = 1e18;
  double minScaled = 1;
  for (int i = 1; i < precision; ++i) minScaled *= 10;
  double scale = 1;
  while (std::abs(value) * scale < minScaled && scale <= kMaxExactScale) scale *= 10;
  if (scale <= kMaxExactScale && std::abs(value) < 10 * minScaled) {
    return std::nearbyint(value * scale) / scale;
  }
  const auto [digits, exponent] = roundToDecimal(std::abs(value), precision);
  return std::copysign(parseDouble(concat({digits, "e", int64_t{exponent} + 1 - precision})),
                       value);
}

char* printSmallFloat(char* out, FloatFormat format, float value) {
  // For an integer, fewer digits would only replace the last ones with zeros: 450 for 448.
  const bool isShortInteger = std::abs(value) < 1e7F && std::trunc(value) == value;
  if (isShortInteger || !std::isfinite(value)) return printAnyFloat(out, value);
  const uint32_t code = encodeSmallFloat(format, value);
  // A value such as a mean may not be representable in the format.
  if (decodeSmallFloat(format, code) != value) return printAnyFloat(out, value);
  for (int digits = 1;; ++digits) {
    const double rounded = roundToDigits(value, digits);
    // A fraction must not print as an integer, even if that integer parses to the same code.
    const bool hidesFraction = std::trunc(rounded) == rounded && std::trunc(value) != value;
    if (!hidesFraction && encodeSmallFloat(format, rounded) == code)
      return printAnyFloat(out, rounded);
  }
}

char* printReal(char* out, const Dtype& dtype, const uint8_t* number) {
  if (dtype.family == kSmallFloat) return printSmallFloat(out, dtype.format, load<float>(number));
  return dtype.bits == 32 ? printAnyFloat(out, load<float>(number))
                          : printAnyFloat(out, load<double>(number));
}

char* printIntegerElement(char* out, const Dtype& dtype, const uint8_t* number) {
  return printInteger(out, loadInteger(dtype, number), dtype.isSigned());
}

void appendImaginary(Buffer& out, const Dtype& dtype, const uint8_t* number) {
  std::array<char, kMaxNumberText> text{};
  char* end = printReal(text.data(), dtype, number);
  if (text[0] != '-') out.append('+');
  out.append({text.data(), end});
  out.append('j');
}

}  // namespace

uint32_t getDecodedElementSize(const Dtype& dtype) {
  return dtype.family == kSmallFloat ? sizeof(float) : dtype.width() * dtype.componentCount;
}

void appendElement(Buffer& out, const Dtype& dtype, const uint8_t* element) {
  if (dtype.bits == 1) {
    out.append(*element != 0 ? "true" : "false");
    return;
  }
  const bool isFloat = dtype.family == kFloat || dtype.family == kSmallFloat;
  out.advanceTo(
      (isFloat ? printReal : printIntegerElement)(out.reserve(kMaxNumberText), dtype, element));
  if (dtype.componentCount == 2) appendImaginary(out, dtype, element + dtype.width());
}

}  // namespace tensorproto
