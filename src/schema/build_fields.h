#pragma once

#include "schema/unresolved.h"

namespace tensorproto {

// Builds the fields, oneofs and indexes of `unresolved.type` in `arena`. Every type that the fields
// reference must already be declared in the schema.
bool buildFields(Context& context, Arena& arena, const UnresolvedMessageType& unresolved);

}  // namespace tensorproto
