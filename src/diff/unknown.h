#pragma once

#include <vector>

#include "base/context.h"
#include "diff/difference.h"

namespace tensorproto::diff {

// Compares two sequences of valid wire-format fields by field number. Each path is that number.
bool compareUnknown(Context& context, Bytes a, Bytes b, std::vector<Difference>& differences);

}  // namespace tensorproto::diff
