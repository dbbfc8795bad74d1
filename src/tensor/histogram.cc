#include "tensor/histogram.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>

#include "base/loop_constant.h"
#include "tensor/block_reader.h"

namespace tensorproto {
namespace {

// Consecutive values count in separate elements, so that a run in one bin does not serialize.
using BinCounts = std::array<uint32_t, 4>;

// Maps values to fixed-point positions, whose integer part is a bin. The mapping is monotonic in
// spite of rounding, so the bin is exact for any position that is not close to that of an edge.
class BinEstimator {
 public:
  BinEstimator(std::span<const double> edges, bool isInteger)
      : binCount_(edges.size() - 1), fractionBits_(kMantissaBits - std::bit_width(binCount_)) {
    // An integer edge separates the same integers as the point half a unit below it, which is
    // far from all of them.
    const auto isSmallInteger = [](double edge) {
      return edge == std::floor(edge) && std::abs(edge) < 0x1p51;
    };
    const double shift = isInteger && std::ranges::all_of(edges, isSmallInteger) ? 0.5 : 0;
    origin_ = edges.front() - shift;
    scale_ =
        std::ldexp(binCount_, static_cast<int>(fractionBits_)) / (edges.back() - edges.front());
    // With a scale of zero or infinity, a position could be NaN.
    isExactForDoubles_ = std::isnormal(scale_);
    isExactForFloats_ = std::isnormal(static_cast<float>(scale_));
    for (uint32_t bin = 1; bin < binCount_; ++bin) {
      const double edge = edges[bin] - shift;
      const auto isNearEdge = [&](v128_t position) {
        return wasm_i32x4_extract_lane(position, 0) - kZeroBits - (bin << fractionBits_) < kMargin;
      };
      isExactForDoubles_ &= isNearEdge(computePositions(DoublePair{edge}, DoublePair{}));
      isExactForFloats_ &= isNearEdge(computePositions(wasm_f32x4_splat(static_cast<float>(edge))));
    }
  }

  [[nodiscard]] bool isExactForFloats() const { return isExactForFloats_; }

  // Each writes the byte offset of a BinCounts for each value. It returns true if every value is
  // finite, and so far from the inner edges that its bin is exact.
  bool estimateBins(const uint8_t* floats, uint32_t* offsets) const {
    return estimateAll(kBlockLength, offsets, [&](size_t i, v128_t& nonFiniteBits) {
      const v128_t values = wasm_v128_load(floats + (i * sizeof(float)));
      nonFiniteBits = wasm_v128_or(nonFiniteBits, wasm_f32x4_sub(values, values));
      return computePositions(values);
    });
  }

  // Overwrites the padding after `values`.
  bool estimateBins(std::span<double> values, uint32_t* offsets) const {
    std::fill_n(values.data() + values.size(), kBlockStride, origin_);
    return estimateAll(values.size(), offsets,
                       [&](size_t i, v128_t& nonFiniteBits) {
                         const auto low = load<DoublePair>(values.data() + i);
                         const auto high = load<DoublePair>(values.data() + i + 2);
                         const auto sum = std::bit_cast<v128_t>(low + high);
                         nonFiniteBits = wasm_v128_or(nonFiniteBits, wasm_f64x2_sub(sum, sum));
                         return computePositions(low, high);
                       }) &&
           isExactForDoubles_;
  }

 private:
  static constexpr uint32_t kMantissaBits = 23;
  // Adding 2^23 to a float rounds it to an integer, which its mantissa then holds.
  static constexpr uint32_t kZeroBits = std::bit_cast<uint32_t>(0x1p23F);
  // An edge's position has a fraction below this.
  static constexpr uint32_t kMargin = 4;

  [[nodiscard]] v128_t computePositions(v128_t floats) const {
    const v128_t distances = wasm_f32x4_sub(floats, wasm_f32x4_splat(static_cast<float>(origin_)));
    return wasm_f32x4_add(wasm_f32x4_mul(distances, wasm_f32x4_splat(static_cast<float>(scale_))),
                          biasedZero_);
  }

  [[nodiscard]] v128_t computePositions(DoublePair low, DoublePair high) const {
    const auto scale = [this](DoublePair values) {
      return wasm_f32x4_demote_f64x2_zero(std::bit_cast<v128_t>((values - origin_) * scale_));
    };
    return wasm_f32x4_add(wasm_i64x2_shuffle(scale(low), scale(high), 0, 2), biasedZero_);
  }

  bool estimateAll(size_t count, uint32_t* __restrict offsets, auto loadPositions) const {
    const uint32_t unit = 1U << fractionBits_;
    // The minimum and the maximum are at the outer edges, where no bin is in doubt.
    const v128_t minPosition = createLoopConstant(kZeroBits + kMargin);
    const v128_t maxPosition = wasm_u32x4_splat(kZeroBits + (binCount_ * unit) - 1);
    const v128_t fractionMask = wasm_u32x4_splat(unit - 1);
    const v128_t binMask = wasm_u32x4_splat((1U << kMantissaBits) - unit);
    const uint32_t shift = fractionBits_ - std::countr_zero(sizeof(BinCounts));
    v128_t minFractions = fractionMask;
    v128_t nonFiniteBits = wasm_i32x4_splat(0);
    for (size_t i = 0; i < count; i += 4) {
      const v128_t positions =
          wasm_i32x4_min(wasm_i32x4_max(loadPositions(i, nonFiniteBits), minPosition), maxPosition);
      minFractions = wasm_i32x4_min(minFractions, wasm_v128_and(positions, fractionMask));
      wasm_v128_store(offsets + i, wasm_u32x4_shr(wasm_v128_and(positions, binMask), shift));
    }
    const v128_t isNearEdge = wasm_i32x4_lt(minFractions, wasm_u32x4_splat(kMargin));
    return !wasm_v128_any_true(wasm_v128_or(isNearEdge, nonFiniteBits));
  }

  v128_t biasedZero_ = createLoopConstant(kZeroBits + (kMargin / 2));
  uint32_t binCount_;
  uint32_t fractionBits_;
  double origin_;
  double scale_;
  bool isExactForFloats_;
  bool isExactForDoubles_;
};

// `offsets.size()` is a multiple of 4.
void countExactBins(std::span<const uint32_t> offsets, BinCounts* bins) {
  auto* const base = reinterpret_cast<uint8_t*>(bins);
#pragma clang loop unroll_count(4)
  for (const uint32_t* offset = offsets.data(); offset < std::to_address(offsets.end());
       offset += 4) {
    for (size_t j = 0; j < 4; ++j) ++(*reinterpret_cast<BinCounts*>(base + offset[j]))[j];
  }
}

// Counts two values with one increment, in a table of pairs of bins.
class PairCounter {
 public:
  static constexpr uint32_t kMaxBinCount = 32;

  // Overwrites `offsets`, which is a full block.
  void countExactBins(uint32_t* offsets) {
    constexpr uint32_t kPairCount = kBlockLength / 2;
    for (size_t i = 0; i < kPairCount; ++i) {
      offsets[i] = ((offsets[i] * kMaxBinCount) + offsets[i + kPairCount]) / 2;
    }
    auto* const base = reinterpret_cast<uint8_t*>(pairs_.data());
#pragma clang loop unroll_count(8)
    for (const uint32_t* offset = offsets; offset < offsets + kPairCount; offset += 2) {
      for (size_t j = 0; j < 2; ++j) ++(*reinterpret_cast<PairCounts*>(base + offset[j]))[j];
    }
  }

  void addTo(std::span<BinCounts> bins) const {
    for (size_t first = 0; first < bins.size(); ++first) {
      uint32_t rowCount = 0;
      for (size_t second = 0; second < bins.size(); ++second) {
        const PairCounts& counts = pairs_[(first * kMaxBinCount) + second];
        rowCount += counts[0] + counts[1];
        bins[second][0] += counts[0] + counts[1];
      }
      bins[first][1] += rowCount;
    }
  }

 private:
  using PairCounts = std::array<uint32_t, 2>;
  static_assert(2 * sizeof(PairCounts) == sizeof(BinCounts));

  std::array<PairCounts, size_t{kMaxBinCount} * kMaxBinCount> pairs_{};
};

// Compares each value with the edges of its estimated bin.
void countCheckedBins(std::span<const double> values, const uint32_t* offsets,
                      std::span<const double> edges, std::span<BinCounts> bins) {
  const auto innerEdges = edges.subspan(1, edges.size() - 2);
  for (size_t i = 0; i < values.size(); ++i) {
    const double value = values[i];
    const size_t bin = offsets[i] / sizeof(BinCounts);
    if (value >= edges[bin] && value < edges[bin + 1]) {
      ++bins[bin][i % 4];
    } else if (std::isfinite(value)) {
      ++bins[std::ranges::upper_bound(innerEdges, value) - innerEdges.begin()][0];
    }
  }
}

}  // namespace

void accumulateHistogram(Context& context, const Dtype& dtype, Slice numbers,
                         std::span<const double> edges, std::span<double> counts) {
  const BinEstimator estimator(edges, dtype.family <= Dtype::Family::kUnsigned);
  const std::span bins = context.arena.makeArray<BinCounts>(counts.size());
  BlockReader reader(context, dtype, numbers);
  std::array<uint32_t, kBlockLength + kBlockStride> offsets;
  std::optional<PairCounter> pairCounter;
  // For a short input, the table would cost more than it saves.
  if (counts.size() <= PairCounter::kMaxBinCount && numbers.size() >= Window::kCapacity)
    pairCounter.emplace();
  const auto countBins = [&](size_t count) {
    if (pairCounter && count == kBlockLength) {
      pairCounter->countExactBins(offsets.data());
    } else {
      countExactBins(std::span(offsets).first(count), bins.data());
    }
  };
  while (reader.readBlock()) {
    const uint8_t* floats = estimator.isExactForFloats() ? reader.getFloats() : nullptr;
    if (floats != nullptr && estimator.estimateBins(floats, offsets.data())) {
      countBins(kBlockLength);
      continue;
    }
    const std::span values = reader.getDoubles();
    const bool isExact = floats == nullptr && estimator.estimateBins(values, offsets.data());
    const size_t exactCount = isExact ? values.size() / 4 * 4 : 0;
    countBins(exactCount);
    countCheckedBins(values.subspan(exactCount), &offsets[exactCount], edges, bins);
  }
  if (pairCounter) pairCounter->addTo(bins);
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    for (const uint32_t count : bins[bin]) counts[bin] += count;
  }
}

}  // namespace tensorproto
