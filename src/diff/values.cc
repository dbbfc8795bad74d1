#include "diff/values.h"

#include <cmath>

#include "diff/format.h"

namespace tensorproto::diff {
namespace {

using enum Dtype::Family;

// The get…Error functions return the error of one element, or 0 if it is within the tolerance.

double getIntegerError(uint64_t a, uint64_t b, bool isSigned, Tolerance tolerance) {
  const uint64_t flip = isSigned ? uint64_t{1} << 63 : 0;
  const uint64_t distance = (a ^ flip) > (b ^ flip) ? a - b : b - a;
  const auto magnitude = static_cast<double>((b & flip) != 0 ? 0 - b : b);
  const double allowed = tolerance.absolute + (tolerance.relative * magnitude);
  const bool isWithin = allowed >= 0x1p64 || distance <= static_cast<uint64_t>(allowed);
  return isWithin ? 0 : static_cast<double>(distance);
}

double getRealError(double distance, double magnitude, Tolerance tolerance) {
  return tolerance.allows(distance, magnitude) ? 0 : distance;
}

double getNumberError(const Elements& a, const Elements& b, uint32_t i, Tolerance tolerance) {
  const Dtype& dtype = *a.header().dtype;
  if (dtype.family == kSigned || dtype.family == kUnsigned) {
    const bool isBool = dtype.bits == 1;
    return getIntegerError(a.integer(i), b.integer(i), dtype.isSigned(),
                           isBool ? Tolerance() : tolerance);
  }
  const double real = b.real(i);
  const double distance = getDistance(a.real(i), real);
  if (dtype.componentCount == 1) return getRealError(distance, std::abs(real), tolerance);
  const double imaginary = b.real(i, 1);
  return getRealError(std::hypot(distance, getDistance(a.real(i, 1), imaginary)),
                      std::hypot(real, imaginary), tolerance);
}

std::vector<uint64_t> unravelIndex(uint64_t index, std::span<const int64_t> shape) {
  std::vector<uint64_t> position(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    position[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return position;
}

}  // namespace

std::optional<Difference> compareValues(
    const Elements& a, const Elements& b, Tolerance tolerance,
    const std::function<bool(MessageRef, MessageRef)>& areEqual) {
  if (isEqualText(a.bytes(), b.bytes()) && a.size() == b.size()) return std::nullopt;
  const Dtype& dtype = *a.header().dtype;
  const auto getElementError = [&](uint32_t i) -> double {
    if (dtype.isNumeric()) return getNumberError(a, b, i, tolerance);
    const bool isSame = dtype.family == kString ? isEqualText(a.text(i), b.text(i))
                                                : areEqual(a.message(i), b.message(i));
    return isSame ? 0 : 1;
  };

  ValueStatistics values;
  values.total = a.header().elementCount;
  double maxError = 0;
  uint32_t maxErrorIndex = 0;
  for (uint32_t i = 0, stored = std::max(a.size(), b.size()); i < stored; ++i) {
    const double error = getElementError(i);
    if (error == 0) continue;
    // The last stored pair represents all the remaining elements.
    const uint64_t count = i + 1 < stored ? 1 : values.total - i;
    values.count += count;
    for (uint64_t j = 0; j < count && values.firstPositions.size() < kMaxFirstPositions; ++j) {
      values.firstPositions.push_back(unravelIndex(i + j, a.header().shape));
    }
    if (error <= maxError) continue;
    maxError = error;
    maxErrorIndex = i;
  }
  if (values.count == 0) return std::nullopt;

  if (dtype.isNumeric()) values.maxError = maxError;
  values.index = maxErrorIndex;
  values.position = unravelIndex(maxErrorIndex, a.header().shape);
  const size_t from =
      dtype.family == kString ? findExcerptStart(a.text(maxErrorIndex), b.text(maxErrorIndex)) : 0;
  return Difference{.path = {},
                    .a = a.formatElement(maxErrorIndex, from),
                    .b = b.formatElement(maxErrorIndex, from),
                    .values = std::move(values)};
}

}  // namespace tensorproto::diff
