#include <emscripten/bind.h>

#include <array>

#include "bindings/columns.h"
#include "tensor/histogram.h"
#include "tensor/statistics.h"

// The steps that js/src/tensor/statistics.ts drives. The numbers are the input.
namespace tensorproto::bindings {
namespace {

// Columns: the opaque state for addTensorStatistics.
Address createTensorStatistics() {
  const StatisticsState state;
  return createColumnsResult(std::span(&state, 1));
}

void addTensorStatistics(Address state, int32_t dtype) {
  accumulateStatistics(session.context, *findDtype(dtype), getHostInput(),
                       at<StatisticsState>(state));
}

// Columns: the counts and moments, and the exact range of a 64-bit integer dtype.
Address finishTensorStatistics(Address address, int32_t dtype) {
  const auto& state = at<const StatisticsState>(address);
  const int64_t topBit = findDtype(dtype)->isSigned() ? 0 : INT64_MIN;
  return createColumnsResult(
      std::array{state.finiteCount, state.nanCount, state.positiveInfinityCount,
                 state.negativeInfinityCount, state.zeroCount, state.minimum, state.maximum,
                 state.computeMean(), state.computeStandardDeviation()},
      std::array{state.minimumInteger ^ topBit, state.maximumInteger ^ topBit});
}

void addTensorHistogram(Address counts, Address edges, uint32_t binCount, int32_t dtype) {
  accumulateHistogram(session.context, *findDtype(dtype), getHostInput(),
                      {&at<const double>(edges), binCount + 1}, {&at<double>(counts), binCount});
}

}  // namespace

EMSCRIPTEN_BINDINGS(tensorStatistics) {
  emscripten::function("createTensorStatistics", createTensorStatistics);
  emscripten::function("addTensorStatistics(state, dtype)", addTensorStatistics);
  emscripten::function("finishTensorStatistics(state, dtype)", finishTensorStatistics);
  emscripten::function("addTensorHistogram(counts, edges, binCount, dtype)", addTensorHistogram);
}

}  // namespace tensorproto::bindings
