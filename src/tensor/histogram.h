#pragma once

#include <span>

#include "base/context.h"
#include "tensor/dtype.h"

namespace tensorproto {

// Adds each finite value to the count of its bin. `edges` ascend, span all finite values, and have
// one more element than `counts`. Only the last bin includes its upper edge. `numbers` is as for
// accumulateStatistics.
void accumulateHistogram(Context& context, const Dtype& dtype, Slice numbers,
                         std::span<const double> edges, std::span<double> counts);

}  // namespace tensorproto
