#pragma once

#include <functional>
#include <optional>

#include "diff/difference.h"
#include "diff/elements.h"

namespace tensorproto::diff {

// Compares decoded tensors with the same dtype and shape. The result's `path` is empty. `areEqual`
// compares resources and variants.
std::optional<Difference> compareValues(
    const Elements& a, const Elements& b, Tolerance tolerance,
    const std::function<bool(MessageRef, MessageRef)>& areEqual);

}  // namespace tensorproto::diff
