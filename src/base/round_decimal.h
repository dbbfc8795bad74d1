#pragma once

#include <cstdint>

namespace tensorproto {

// The number d.ddd × 10^exponent, where `digits` is dddd.
struct Decimal {
  uint64_t digits;
  int exponent;
};

// Rounds `value` to exactly `precision` significant digits, with ties to even, as printf does.
// `value` must be finite and positive, and `precision` from 1 to 17.
//
// fmt and std::to_chars do this too, but each would add over 6 kB to the gzipped module.
Decimal roundToDecimal(double value, int precision);

}  // namespace tensorproto
