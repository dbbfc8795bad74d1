#pragma once

#include <vector>

#include "diff/difference.h"
#include "message/message.h"

namespace tensorproto::diff {

// Appends the differences between two resident messages of the same type. Fails only if a limit is
// exceeded.
bool compare(Context& context, MessageRef a, MessageRef b, Tolerance tolerance,
             std::vector<Difference>& differences);

}  // namespace tensorproto::diff
