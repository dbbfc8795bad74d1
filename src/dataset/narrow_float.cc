#include "dataset/narrow_float.h"

#include <array>
#include <cmath>
#include <string_view>

#include "base/numbers.h"
#include "base/utf8.h"

namespace tensorproto::dataset {

bool FloatNarrower::narrowText(Context& context, std::string_view number, float& result) {
  const double value = parseDouble(number);
  if (!std::isinf(value)) return narrow(context, value, result);
  return context.fail(kInvalidValue, {"float32 cannot hold ", sanitizeText(number),
                                      ", which would become infinity"});
}

bool FloatNarrower::checkRounding(Context& context, double value, float result) {
  if (std::isnan(value)) return true;
  const bool changesInteger = std::abs(value) > 0x1p24 && std::abs(value) < 0x1p63;
  const bool isRejected = std::isinf(result) || (!isDeclared && (result == 0 || changesInteger));
  if (hasRounded && !isRejected) return true;

  std::array<char, kMaxNumberText> resultDigits{};
  std::string_view resultText = "infinity";
  if (!std::isinf(result)) {
    resultText = {resultDigits.data(), printShortest(resultDigits.data(), result)};
    if (parseDouble(resultText) == value) return true;
  }
  hasRounded = true;
  if (!isRejected) return true;

  std::array<char, kMaxNumberText> digits{};
  const std::string_view text(digits.data(), printShortest(digits.data(), value));
  if (changesInteger) {
    resultText = {resultDigits.data(), printShortest(resultDigits.data(), double{result})};
  }
  context.fail(kInvalidValue, {"float32 cannot hold ", text, ", which would become ", resultText});
  return !std::isinf(result) && context.setHint(ErrorHint::kDeclareDtype);
}

}  // namespace tensorproto::dataset
