#include "tensor/convert.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.h"
#include "tensor/lanes.h"
#include "wire/window.h"

namespace tensorproto {
namespace {

using enum Dtype::Family;

constexpr uint32_t kChunkLength = 2048;
constexpr uint32_t kInfinityBits = 0x7f80'0000;

// Whether the float32 bits `lane`, without their sign, are in the range from `min` to `max`.
bool isMagnitudeInRange(uint32_t lane, uint32_t min, uint32_t max) {
  return (lane & INT32_MAX) - min <= max - min;
}

bool hasMagnitudeInRange(std::span<const uint32_t> lanes, uint32_t min, uint32_t max) {
  // There is no early exit, so that the compiler vectorizes the loop.
  uint32_t minOffset = UINT32_MAX;
  for (const uint32_t lane : lanes) minOffset = std::min(minOffset, (lane & INT32_MAX) - min);
  return minOffset <= max - min;
}

template <typename From, typename To>
void castAll(const void* from, size_t count, void* to) {
  for (size_t i = 0; i < count; ++i) {
    static_cast<To*>(to)[i] = static_cast<To>(load<From>(static_cast<const From*>(from) + i));
  }
}

class Converter {
 public:
  Converter(Context& context, const Numbers& numbers, const Dtype& dtype)
      : context_(context),
        from_(*numbers.type),
        to_(dtype),
        roundsToSmallFloat_(dtype.family == kSmallFloat && !numbers.areBits),
        allowsOverflow_(numbers.allowsOverflow),
        lanes_(reinterpret_cast<uint32_t*>(allocate(numbers, sizeof(uint32_t)))),
        doubles_(reinterpret_cast<double*>(allocate(numbers, sizeof(double)))) {}

  bool convert(Bytes chunk, uint8_t* out) {
    const size_t count = chunk.size() / from_.width();
    const bool isLong = from_.family != kFloat && from_.bits == 64;
    if (isLong && to_.family != kFloat && to_.bits == 64) {
      TRY(checkSharedRange(chunk));
      copyBytes(out, chunk);
    } else if (roundsToSmallFloat_) {
      TRY(roundToSmallFloats(chunk, count, out));
    } else if (to_.family != kFloat) {
      TRY(storeIntegers({toDoubles(chunk, count), count}, out));
    } else if (to_.bits == 32) {
      TRY(roundToFloats(chunk, count, out));
    } else {
      castAll<double, double>(toDoubles(chunk, count), count, out);
    }
    convertedCount_ += count;
    return true;
  }

 private:
  uint8_t* allocate(const Numbers& numbers, size_t width) {
    return context_.arena.allocate((std::min(numbers.count(), kChunkLength) + 4) * width);
  }

  const double* toDoubles(Bytes chunk, size_t count) {
    const void* from = chunk.data();
    if (from_.bits < 32) {
      expandLanes(chunk, from_.width(), from_.isSigned(), lanes_);
      from = lanes_;
    }
    if (from_.family == kSmallFloat) {
      widenFloats(from_.format, {lanes_, count});
      castAll<float, double>(lanes_, count, doubles_);
    } else if (from_.family == kFloat) {
      (from_.bits == 32 ? castAll<float, double> : castAll<double, double>)(from, count, doubles_);
    } else if (from_.bits == 64) {
      (from_.isSigned() ? castAll<int64_t, double> : castAll<uint64_t, double>)(from, count,
                                                                                doubles_);
    } else {
      (from_.isSigned() ? castAll<int32_t, double> : castAll<uint32_t, double>)(from, count,
                                                                                doubles_);
    }
    return doubles_;
  }

  bool roundToFloats(Bytes chunk, size_t count, uint8_t* out) {
    const bool isDouble = from_.family == kFloat && from_.bits == 64;
    castAll<double, float>(
        isDouble ? static_cast<const void*>(chunk.data()) : toDoubles(chunk, count), count, out);
    if (!isDouble || allowsOverflow_) return true;
    const std::span lanes(reinterpret_cast<const uint32_t*>(out), count);
    if (!hasMagnitudeInRange(lanes, kInfinityBits, kInfinityBits)) return true;
    for (size_t i = 0; i < count; ++i) {
      const auto value = load<double>(&chunk[8 * i]);
      if (std::isfinite(value) && std::isinf(static_cast<float>(value)))
        return failOverflow(i, value);
    }
    return true;
  }

  // `lanes` has the float32 bits of the numbers in `chunk`.
  bool checkSmallFloatRange(Bytes chunk, std::span<const uint32_t> lanes) {
    const uint32_t min = getOverflowThreshold(to_.format);
    const bool hasInfinity = to_.format.specials == FloatFormat::Specials::kIeee;
    const uint32_t max = kInfinityBits - (hasInfinity ? 1 : 0);
    if (!hasMagnitudeInRange(lanes, min, max)) return true;
    size_t index = 0;
    while (!isMagnitudeInRange(lanes[index], min, max)) ++index;
    return failOverflow(index, toDoubles(chunk, lanes.size())[index]);
  }

  void loadFloatLanes(Bytes chunk, size_t count) {
    if (from_.family == kFloat && from_.bits == 32) {
      copyBytes(lanes_, chunk);
    } else {
      std::ranges::transform(std::span(toDoubles(chunk, count), count), lanes_, roundToOdd);
    }
  }

  bool roundToSmallFloats(Bytes chunk, size_t count, uint8_t* out) {
    const std::span lanes(lanes_, count);
    loadFloatLanes(chunk, count);
    if (to_.format.specials == FloatFormat::Specials::kNone) {
      for (size_t i = 0; i < count; ++i) {
        if (std::isnan(std::bit_cast<float>(lanes[i]))) return fail(i, {to_.name, " has no NaN"});
      }
    }
    const bool areAllFinite = narrowFloats(to_.format, lanes);
    packLanes(lanes, to_.width(), out);
    if (areAllFinite || allowsOverflow_) return true;
    loadFloatLanes(chunk, count);
    return checkSmallFloatRange(chunk, lanes);
  }

  bool storeIntegers(std::span<const double> doubles, uint8_t* out) {
    constexpr double kMaxExact = kMaxSafeInteger;
    const bool isLong = to_.bits == 64;
    const double highest = isLong ? kMaxExact : static_cast<double>(to_.highest());
    const double lowest = !to_.isSigned() ? 0 : -highest - (isLong ? 0 : 1);
    for (size_t i = 0; i < doubles.size(); ++i) {
      const double value = doubles[i];
      if (value != std::trunc(value) || value < lowest || value > highest) [[unlikely]] {
        return failInteger(i, value);
      }
      const auto integer = static_cast<int64_t>(value);
      isLong ? store(out + (8 * i), integer) : store<uint32_t>(lanes_ + i, integer);
    }
    if (to_.bits == 32) castAll<uint32_t, uint32_t>(lanes_, doubles.size(), out);
    if (to_.bits < 32) packLanes({lanes_, doubles.size()}, to_.width(), out);
    return true;
  }

  // Between int64 and uint64, only a value with its top bit clear stays the same.
  bool checkSharedRange(Bytes chunk) {
    for (size_t i = 0; i < chunk.size() / 8; ++i) {
      const auto value = load<int64_t>(&chunk[8 * i]);
      if (value >= 0) continue;
      return fail(i, {from_.isSigned() ? Fragment(value) : Fragment(static_cast<uint64_t>(value)),
                      " is out of range for ", to_.name});
    }
    return true;
  }

  COLD bool failInteger(size_t index, double value) {
    std::array<char, kMaxNumberText> digits{};
    const std::string_view text(digits.data(), printDouble(digits.data(), value));
    if (value != std::trunc(value))
      return fail(index, {text, " is not an integer, as ", to_.name, " needs"});
    const bool isInexact = to_.bits == 64 && std::isfinite(value) && (value > 0 || to_.isSigned());
    return fail(
        index, {text, " is out of range for ", to_.name,
                isInexact ? " as a double, which is exact below 2^53; use a 64-bit integer (bigint)"
                          : ""});
  }

  COLD bool failOverflow(size_t index, double value) {
    std::array<char, kMaxNumberText> digits{};
    const std::string_view text(digits.data(), printDouble(digits.data(), value));
    fail(index, {text, " is out of range for ", to_.name});
    return context_.setHint(ErrorHint::kAllowOverflow);
  }

  COLD bool fail(size_t index, Fragments reason) {
    context_.fail(kInvalidValue, reason);
    const bool areBits = to_.family == kSmallFloat && !roundsToSmallFloat_;
    context_.error.path = concat({areBits ? "bits[" : "data[", convertedCount_ + index, "]"});
    return false;
  }

  Context& context_;
  const Dtype& from_;
  const Dtype& to_;
  bool roundsToSmallFloat_;
  bool allowsOverflow_;
  uint32_t* lanes_;
  double* doubles_;
  size_t convertedCount_ = 0;
};

}  // namespace

bool convertNumbers(Context& context, const Numbers& numbers, const Dtype& dtype, Slice& stored) {
  const Dtype& from = *numbers.type;
  const bool hasSameFormat = from.bits == dtype.bits &&
                             from.family == (numbers.areBits ? kUnsigned : dtype.family) &&
                             (from.family != kSmallFloat || &from == &dtype);
  if (hasSameFormat) {
    stored = numbers.bytes;
    return true;
  }
  const uint64_t size = uint64_t{numbers.count()} * dtype.width();
  if (size > context.limits.maxMessageBytes) return context.failTooLarge(size);
  uint8_t* out = context.arena.allocate(size);
  stored = Slice(Bytes(out, static_cast<size_t>(size)));
  Window window(context, numbers.bytes);
  Converter converter(context, numbers, dtype);
  for (uint32_t start = 0, count = 0; start < numbers.count(); start += count) {
    count = std::min(numbers.count() - start, kChunkLength);
    const Range chunk{.position = start * from.width(), .size = count * from.width()};
    TRY(converter.convert(window.view(chunk), out + (size_t{start} * dtype.width())));
  }
  return true;
}

}  // namespace tensorproto
