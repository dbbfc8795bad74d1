#pragma once

#include <cmath>
#include <limits>

namespace tensorproto::diff {

// Two numbers are equal within the tolerance if |a - b| <= absolute + relative * |b|.
struct Tolerance {
  double absolute = 0;
  double relative = 0;

  // `distance` is |a - b|, and `magnitude` is |b|.
  [[nodiscard]] bool allows(double distance, double magnitude) const {
    return std::isfinite(distance) &&
           distance <= absolute + (std::isfinite(magnitude) ? relative * magnitude : 0);
  }
};

// The distance between two NaNs is 0, and between a NaN and a number is infinity.
inline double getDistance(double a, double b) {
  if (!std::isnan(a - b)) return std::abs(a - b);
  const bool isEqual = a == b || (std::isnan(a) && std::isnan(b));
  return isEqual ? 0 : std::numeric_limits<double>::infinity();
}

}  // namespace tensorproto::diff
