#pragma once

#include "schema/types.h"

namespace tensorproto {

// Matches the type's fields as well as its name, so other code can use those fields unchecked.
WellKnown recognizeWellKnown(const MessageType& type);

}  // namespace tensorproto
