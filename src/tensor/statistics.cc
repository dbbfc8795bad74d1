#include "tensor/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/simd.h"
#include "tensor/block_reader.h"

namespace tensorproto {
namespace {

// Above this magnitude, a sum of squares could overflow.
constexpr double kMaxUnscaledMagnitude = 1e140;
constexpr double kReducedScale = 0x1p-600;

// Both return `a` in a lane where either is NaN.
DoublePair pickMinimum(DoublePair a, DoublePair b) {
  return std::bit_cast<DoublePair>(
      wasm_f64x2_pmin(std::bit_cast<v128_t>(a), std::bit_cast<v128_t>(b)));
}

DoublePair pickMaximum(DoublePair a, DoublePair b) {
  return std::bit_cast<DoublePair>(
      wasm_f64x2_pmax(std::bit_cast<v128_t>(a), std::bit_cast<v128_t>(b)));
}

struct BlockTotals {
  double minimum;
  double maximum;
  // It is not finite if a value is not, or after an overflow.
  double sum;
  double zeroCount;
};

// `values` is not empty.
BlockTotals computeBlockTotals(std::span<const double> values) {
  const DoublePair first = {values[0], values[0]};
  std::array<DoublePair, 2> minimum = {first, first};
  std::array<DoublePair, 2> maximum = {first, first};
  std::array<DoublePair, 2> sum = {};
  // A comparison gives -1 in each lane where it is true.
  decltype(first == 0.0) zeroCounts = {};
  size_t i = 0;
  for (; i + kBlockStride <= values.size(); i += kBlockStride) {
    for (size_t j = 0; j < 2; ++j) {
      const auto a = load<DoublePair>(&values[i + (4 * j)]);
      const auto b = load<DoublePair>(&values[i + (4 * j) + 2]);
      minimum[j] = pickMinimum(minimum[j], pickMinimum(a, b));
      maximum[j] = pickMaximum(maximum[j], pickMaximum(a, b));
      sum[j] += a + b;
      zeroCounts -= (a == 0.0) + (b == 0.0);
    }
  }
  const DoublePair low = pickMinimum(minimum[0], minimum[1]);
  const DoublePair high = pickMaximum(maximum[0], maximum[1]);
  const DoublePair sums = sum[0] + sum[1];
  BlockTotals totals{.minimum = std::min(low[0], low[1]),
                     .maximum = std::max(high[0], high[1]),
                     .sum = sums[0] + sums[1],
                     .zeroCount = static_cast<double>(zeroCounts[0] + zeroCounts[1])};
  for (const double value : values.subspan(i)) {
    totals.minimum = std::min(totals.minimum, value);
    totals.maximum = std::max(totals.maximum, value);
    totals.sum += value;
    totals.zeroCount += value == 0 ? 1 : 0;
  }
  return totals;
}

// Overwrites the padding after `values`.
double sumSquaredDeviations(std::span<double> values, double mean) {
  std::fill_n(values.data() + values.size(), kBlockStride, mean);
  std::array<DoublePair, kBlockStride / 2> sums = {};
  for (size_t i = 0; i < values.size(); i += kBlockStride) {
    for (size_t j = 0; j < sums.size(); ++j) {
      const DoublePair deviation = load<DoublePair>(values.data() + i + (2 * j)) - mean;
      sums[j] += deviation * deviation;
    }
  }
  const DoublePair sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  return sum[0] + sum[1];
}

// Counts the values that are not finite, and moves the others to the start.
std::span<double> keepFiniteValues(std::span<double> values, StatisticsState& state) {
  size_t count = 0;
  for (const double value : values) {
    if (std::isfinite(value)) {
      values[count++] = value;
    } else {
      ++(std::isnan(value) ? state.nanCount
         : value > 0       ? state.positiveInfinityCount
                           : state.negativeInfinityCount);
    }
  }
  return values.first(count);
}

void accumulateRange(const BlockTotals& totals, StatisticsState& state) {
  state.zeroCount += totals.zeroCount;
  state.minimum = std::min(state.minimum, totals.minimum);
  state.maximum = std::max(state.maximum, totals.maximum);
}

// Deviations are from each block's own mean, which avoids the cancellation in a sum of squares.
void accumulateMoments(double count, double sum, double squaredDeviationSum,
                       StatisticsState& state) {
  state.squaredDeviationSum += squaredDeviationSum;
  if (state.finiteCount > 0) {
    const double shift = (sum / count) - (state.sum / state.finiteCount);
    state.squaredDeviationSum +=
        shift * shift * (count * state.finiteCount / (count + state.finiteCount));
  }
  state.sum += sum;
  state.finiteCount += count;
}

void accumulateDoubles(std::span<double> values, StatisticsState& state) {
  BlockTotals totals = computeBlockTotals(values);
  if (!std::isfinite(totals.sum)) {
    values = keepFiniteValues(values, state);
    if (values.empty()) return;
    totals = computeBlockTotals(values);
  }
  accumulateRange(totals, state);
  if (state.scale == 1 && std::max(-state.minimum, state.maximum) > kMaxUnscaledMagnitude) {
    state.scale = kReducedScale;
    state.sum *= kReducedScale;
    state.squaredDeviationSum = state.squaredDeviationSum * kReducedScale * kReducedScale;
  }
  if (state.scale != 1) {
    for (double& value : values) value *= state.scale;
    totals.sum = computeBlockTotals(values).sum;
  }
  const auto count = static_cast<double>(values.size());
  accumulateMoments(count, totals.sum, sumSquaredDeviations(values, totals.sum / count), state);
}

// Takes one pass over a full block. Returns false, and changes nothing, if a value is not finite.
bool accumulateFloats(const uint8_t* floats, StatisticsState& state) {
  const auto first = load<float>(floats);
  // Squares are relative to one of the values, so cancellation loses at most 10 of their 53 bits.
  const double pivot = first;
  v128_t minimum = wasm_f32x4_splat(first);
  v128_t maximum = minimum;
  v128_t zeroCounts = wasm_i32x4_splat(0);
  DoublePair sums = {};
  DoublePair squareSums = {};
  for (const uint8_t* end = floats + (kBlockLength * sizeof(float)); floats < end; floats += 16) {
    const v128_t values = wasm_v128_load(floats);
    minimum = wasm_f32x4_pmin(minimum, values);
    maximum = wasm_f32x4_pmax(maximum, values);
    zeroCounts = wasm_i32x4_sub(zeroCounts, wasm_f32x4_eq(values, wasm_f32x4_splat(0)));
    const auto low = std::bit_cast<DoublePair>(wasm_f64x2_promote_low_f32x4(values));
    const auto high =
        std::bit_cast<DoublePair>(wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(floats + 8)));
    sums += low + high;
    squareSums += ((low - pivot) * (low - pivot)) + ((high - pivot) * (high - pivot));
  }
  const double sum = sums[0] + sums[1];
  TRY(std::isfinite(sum));
  const auto counts = std::bit_cast<std::array<int32_t, 4>>(zeroCounts);
  accumulateRange({.minimum = std::ranges::min(std::bit_cast<std::array<float, 4>>(minimum)),
                   .maximum = std::ranges::max(std::bit_cast<std::array<float, 4>>(maximum)),
                   .sum = sum,
                   .zeroCount = static_cast<double>(counts[0] + counts[1] + counts[2] + counts[3])},
                  state);
  const double offsetSum = sum - (kBlockLength * pivot);
  const double squareSum = squareSums[0] + squareSums[1];
  accumulateMoments(kBlockLength, sum, squareSum - (offsetSum * offsetSum / kBlockLength), state);
  return true;
}

void accumulateIntegerRange(Bytes stored, bool isSigned, StatisticsState& state) {
  int64_t minimum = state.minimumInteger;
  int64_t maximum = state.maximumInteger;
#pragma clang loop vectorize(disable)
  for (size_t i = 0; i < stored.size(); i += sizeof(int64_t)) {
    const int64_t value = load<int64_t>(&stored[i]) ^ (isSigned ? 0 : INT64_MIN);
    minimum = std::min(minimum, value);
    maximum = std::max(maximum, value);
  }
  state.minimumInteger = minimum;
  state.maximumInteger = maximum;
}

}  // namespace

double StatisticsState::computeMean() const {
  return minimum == maximum ? minimum : sum / finiteCount / scale;
}

double StatisticsState::computeStandardDeviation() const {
  return minimum == maximum ? 0 : std::sqrt(squaredDeviationSum / finiteCount) / scale;
}

void accumulateStatistics(Context& context, const Dtype& dtype, Slice numbers,
                          StatisticsState& state) {
  const bool isLong = dtype.family <= Dtype::Family::kUnsigned && dtype.bits == 64;
  BlockReader reader(context, dtype, numbers);
  while (reader.readBlock()) {
    const uint8_t* floats = reader.getFloats();
    if (floats != nullptr && accumulateFloats(floats, state)) continue;
    accumulateDoubles(reader.getDoubles(), state);
    if (isLong) accumulateIntegerRange(reader.stored(), dtype.isSigned(), state);
  }
}

}  // namespace tensorproto
