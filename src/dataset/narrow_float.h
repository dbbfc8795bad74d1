#pragma once

#include <string_view>

#include "base/context.h"

namespace tensorproto::dataset {

// Converts the numbers of one imported column to float32, the only floating-point type of a
// feature.
struct FloatNarrower {
  // Whether the user has chosen float32 for the column, which permits any rounding.
  bool isDeclared = false;
  // Set once a result neither equals its input nor prints as it.
  bool hasRounded = false;

  // Fails on overflow. Unless `isDeclared`, it also fails for a value that would become zero, and
  // for one in the range of int64 whose integer part would change, as that of an ID does.
  bool narrow(Context& context, double value, float& result) {
    result = static_cast<float>(value);
    return result == value || checkRounding(context, value, result);
  }

  // Takes a valid decimal number, which may be beyond the range of a double.
  bool narrowText(Context& context, std::string_view number, float& result);

 private:
  bool checkRounding(Context& context, double value, float result);
};

}  // namespace tensorproto::dataset
