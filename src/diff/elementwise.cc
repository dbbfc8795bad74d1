#include "diff/elementwise.h"

#include <algorithm>
#include <array>
#include <bit>

#include "diff/format.h"

namespace tensorproto::diff {
namespace {

// The arrays of a block stay in the L1 cache.
constexpr uint32_t kErrorBlockLength = 512;

// The elements `first`, `first + stride` and so on, relative to a chunk.
struct ElementRun {
  uint32_t first;
  uint32_t count;
  uint32_t stride = 1;
};

using Block = std::array<double, kErrorBlockLength>;

bool isIntegerDtype(const Dtype& dtype) { return dtype.family <= Dtype::Family::kUnsigned; }

// Returns the byte size of one component.
uint32_t getComponentWidth(const Numbers& numbers) {
  const bool isWidened = numbers.dtype->family == Dtype::Family::kSmallFloat && !numbers.hasBits;
  return isWidened ? sizeof(float) : numbers.dtype->width();
}

const char* findElement(const Numbers& numbers, uint32_t offset) {
  return numbers.data +
         (size_t{offset} * getComponentWidth(numbers) * numbers.dtype->componentCount);
}

template <typename From, typename To>
void gatherNumbers(const char* from, size_t step, uint32_t count, To* to) {
  for (uint32_t i = 0; i < count; ++i) to[i] = static_cast<To>(load<From>(from + (i * step)));
}

// Each number is real + residual + imaginary * j, exactly.
struct WideNumbers {
  Block real;
  // The part of a 64-bit integer that `real` cannot hold.
  Block residual;
  Block imaginary;

  static bool hasOnlyReal(const Dtype& dtype) {
    return dtype.componentCount == 1 && !(isIntegerDtype(dtype) && dtype.bits == 64);
  }

  void read(const Numbers& numbers, ElementRun run, bool needsAllParts) {
    const Dtype& dtype = *numbers.dtype;
    const uint32_t width = getComponentWidth(numbers);
    const char* from = findElement(numbers, run.first);
    const size_t step = size_t{run.stride} * width * dtype.componentCount;
    if (needsAllParts) {
      std::fill_n(residual.data(), run.count, 0);
      std::fill_n(imaginary.data(), run.count, 0);
    }
    if (isIntegerDtype(dtype)) {
      readIntegers(dtype, from, step, run.count);
    } else if (width < sizeof(float)) {
      readBits(dtype, from, step, run.count);
    } else {
      const auto gather = width == 8 ? gatherNumbers<double, double> : gatherNumbers<float, double>;
      gather(from, step, run.count, real.data());
      if (dtype.componentCount == 2) gather(from + width, step, run.count, imaginary.data());
    }
  }

 private:
  void readIntegers(const Dtype& dtype, const char* from, size_t step, uint32_t count) {
    // Without its low 11 bits, a 64-bit integer fits the significand of a double.
    const uint64_t lowBits = dtype.bits == 64 ? 0x7ff : 0;
    const bool isUint64 = dtype.bits == 64 && !dtype.isSigned();
    for (uint32_t i = 0; i < count; ++i) {
      const uint64_t value = loadInteger(dtype, from + (i * step));
      const bool isExact = isUint64 ? value < (1ULL << 53) : value + (1ULL << 53) < (1ULL << 54);
      const uint64_t low = isExact ? 0 : value & lowBits;
      real[i] = isUint64 ? static_cast<double>(value - low)
                         : static_cast<double>(static_cast<int64_t>(value - low));
      residual[i] = static_cast<uint32_t>(low);
    }
  }

  void readBits(const Dtype& dtype, const char* from, size_t step, uint32_t count) {
    std::array<uint32_t, kErrorBlockLength> lanes{};
    (dtype.width() == 2 ? gatherNumbers<uint16_t, uint32_t>
                        : gatherNumbers<uint8_t, uint32_t>)(from, step, count, lanes.data());
    widenFloats(dtype.format, {lanes.data(), count});
    for (uint32_t i = 0; i < count; ++i) real[i] = std::bit_cast<float>(lanes[i]);
  }
};

// Computes the errors of up to kErrorBlockLength elements at a time.
class ErrorBlock {
 public:
  explicit ErrorBlock(const ChunkPair& chunk)
      : chunk_(chunk),
        tolerance_(chunk.a.dtype->bits == 1 && chunk.b.dtype->bits == 1 ? Tolerance()
                                                                        : chunk.tolerance),
        needsAllParts_(!WideNumbers::hasOnlyReal(*chunk.a.dtype) ||
                       !WideNumbers::hasOnlyReal(*chunk.b.dtype)) {}

  // Returns false, and computes nothing, if the elements have equal dtypes and bytes.
  bool computeIfUnequal(ElementRun run) {
    if (chunk_.a.dtype == chunk_.b.dtype && run.stride == 1 &&
        isEqualText(viewRun(chunk_.a, run), viewRun(chunk_.b, run))) {
      return false;
    }
    compute(run);
    return true;
  }

  [[gnu::noinline]] void compute(ElementRun run) {
    a_.read(chunk_.a, run, needsAllParts_);
    b_.read(chunk_.b, run, needsAllParts_);
    for (uint32_t i = 0; i < run.count; ++i) {
      errors_[i] = getDistance(a_.real[i], b_.real[i]);
      magnitudes_[i] = std::abs(b_.real[i]);
    }
    for (uint32_t i = 0; needsAllParts_ && i < run.count; ++i) {
      if (std::isfinite(errors_[i]) && a_.residual[i] != b_.residual[i]) {
        errors_[i] = std::abs((a_.real[i] - b_.real[i]) + (a_.residual[i] - b_.residual[i]));
      }
      if (a_.imaginary[i] == 0 && b_.imaginary[i] == 0) continue;
      errors_[i] = std::hypot(errors_[i], getDistance(a_.imaginary[i], b_.imaginary[i]));
      magnitudes_[i] = std::hypot(b_.real[i], b_.imaginary[i]);
    }
  }

  [[nodiscard]] double getError(uint32_t i) const { return errors_[i]; }

  [[nodiscard]] double getRelativeError(uint32_t i) const {
    const double ratio = errors_[i] / magnitudes_[i];
    return std::isnan(ratio) ? errors_[i] : ratio;
  }

  [[nodiscard]] bool isDifferent(uint32_t i) const {
    return !tolerance_.allows(errors_[i], magnitudes_[i]);
  }

  // Formats the first element of the block.
  [[nodiscard]] std::string formatFirst(bool isFirstOperand, uint32_t offset) const {
    const Numbers& numbers = isFirstOperand ? chunk_.a : chunk_.b;
    const WideNumbers& wide = isFirstOperand ? a_ : b_;
    const Dtype& dtype = *numbers.dtype;
    if (isIntegerDtype(dtype)) {
      return formatInteger(dtype, loadInteger(dtype, findElement(numbers, offset)));
    }
    const bool isFloat = std::max(chunk_.a.dtype->bits, chunk_.b.dtype->bits) < 64;
    return dtype.componentCount == 1 ? formatReal(wide.real[0], isFloat)
                                     : formatComplex(wide.real[0], wide.imaginary[0], isFloat);
  }

 private:
  static std::string_view viewRun(const Numbers& numbers, ElementRun run) {
    return {findElement(numbers, run.first), findElement(numbers, run.first + run.count)};
  }

  const ChunkPair& chunk_;
  Tolerance tolerance_;
  bool needsAllParts_;
  WideNumbers a_;
  WideNumbers b_;
  Block errors_;
  Block magnitudes_;
};

// Calls `visit(block, i, position)` for each unequal element, until it returns false. `i` is the
// element's index in the block, and `position` that in `run`.
template <typename Visit>
void visitUnequalElements(const ChunkPair& chunk, ElementRun run, Visit visit) {
  ErrorBlock block(chunk);
  for (uint32_t done = 0; done < run.count; done += kErrorBlockLength) {
    const uint32_t count = std::min(run.count - done, kErrorBlockLength);
    if (!block.computeIfUnequal({run.first + (done * run.stride), count, run.stride})) continue;
    for (uint32_t i = 0; i < count; ++i) {
      if (block.getError(i) != 0 && !visit(block, i, done + i)) return;
    }
  }
}

// Returns the first position on `axis` whose index is at least `index`, or the size of `axis`.
double findPosition(const PlaneAxis& axis, double origin, double index) {
  return std::clamp(std::ceil((index - origin) / axis.stride), 0.0, axis.size);
}

size_t getCellOffset(const PlaneAxis& axis, double position) {
  return static_cast<size_t>(std::floor(position * axis.cellCount / axis.size) * axis.cellStride);
}

}  // namespace

ErrorTotals computeErrorTotals(const ChunkPair& chunk) {
  ErrorTotals totals;
  visitUnequalElements(
      chunk, {0, chunk.length}, [&](const ErrorBlock& block, uint32_t i, uint32_t offset) {
        const double error = block.getError(i);
        if (std::isfinite(error)) {
          totals.errorSum += error;
        } else {
          ++totals.infiniteErrorCount;
        }
        if (!block.isDifferent(i)) {
          ++totals.toleratedCount;
          totals.maxToleratedError = std::max(totals.maxToleratedError, error);
          return true;
        }
        ++totals.count;
        totals.maxRelativeError = std::max(totals.maxRelativeError, block.getRelativeError(i));
        if (error > totals.maxError) {
          totals.maxError = error;
          totals.maxErrorIndex = chunk.start + offset;
        }
        return true;
      });
  return totals;
}

std::vector<double> listDifferingIndices(const ChunkPair& chunk, uint32_t skipCount,
                                         uint32_t limit) {
  std::vector<double> indices;
  uint32_t count = 0;
  visitUnequalElements(chunk, {0, chunk.length},
                       [&](const ErrorBlock& block, uint32_t i, uint32_t offset) {
                         if (indices.size() == limit) return false;
                         if (block.isDifferent(i) && ++count > skipCount) {
                           indices.push_back(chunk.start + offset);
                         }
                         return true;
                       });
  return indices;
}

void collectLargestErrors(const ChunkPair& chunk, bool isRelative, std::span<RankedError> heap) {
  const auto precedes = [](const RankedError& a, const RankedError& b) { return a.precedes(b); };
  visitUnequalElements(
      chunk, {0, chunk.length}, [&](const ErrorBlock& block, uint32_t i, uint32_t offset) {
        const RankedError candidate{isRelative ? block.getRelativeError(i) : block.getError(i),
                                    chunk.start + offset};
        if (!candidate.precedes(heap.front()) || !block.isDifferent(i)) return true;
        std::ranges::pop_heap(heap, precedes);
        heap.back() = candidate;
        std::ranges::push_heap(heap, precedes);
        return true;
      });
}

void poolErrors(const ChunkPair& chunk, const Plane& plane, ErrorCell* cells) {
  const auto& [origin, outer, inner] = plane;
  const double end = chunk.start + chunk.length;
  const double lineExtent = (inner.size - 1) * inner.stride;
  const auto firstLine =
      static_cast<uint64_t>(findPosition(outer, origin + lineExtent, chunk.start));
  const auto endLine = static_cast<uint64_t>(findPosition(outer, origin, end));
  for (uint64_t line = firstLine; line < endLine; ++line) {
    const double lineOrigin = origin + (static_cast<double>(line) * outer.stride);
    const double first = findPosition(inner, lineOrigin, chunk.start);
    const double count = findPosition(inner, lineOrigin, end) - first;
    if (count == 0) continue;
    const double firstIndex = lineOrigin + (first * inner.stride);
    const ElementRun run{static_cast<uint32_t>(firstIndex - chunk.start),
                         static_cast<uint32_t>(count),
                         count > 1 ? static_cast<uint32_t>(inner.stride) : 1};
    ErrorCell* lineCells = cells + getCellOffset(outer, static_cast<double>(line));
    ErrorCell* cell = nullptr;
    double cellEnd = 0;
    visitUnequalElements(chunk, run, [&](const ErrorBlock& block, uint32_t i, uint32_t position) {
      if (position >= cellEnd) {
        const double cellIndex = std::floor((first + position) * inner.cellCount / inner.size);
        cell = lineCells + static_cast<size_t>(cellIndex * inner.cellStride);
        cellEnd = std::ceil((cellIndex + 1) * inner.size / inner.cellCount) - first;
      }
      const double isDifferent = block.isDifferent(i) ? 1 : 0;
      if (std::pair(isDifferent, block.getError(i)) > std::pair(cell->isDifferent, cell->error)) {
        *cell = {block.getError(i), firstIndex + (position * inner.stride), isDifferent};
      }
      return true;
    });
  }
}

ElementPair describeElement(const ChunkPair& chunk, uint32_t offset) {
  ErrorBlock block(chunk);
  block.compute({offset, 1});
  return {block.formatFirst(true, offset), block.formatFirst(false, offset), block.getError(0),
          block.getRelativeError(0), block.isDifferent(0)};
}

}  // namespace tensorproto::diff
