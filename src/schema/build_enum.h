#pragma once

#include "schema/unresolved.h"

namespace tensorproto {

// Builds the values of `type`, whose `fullName` is already set, in `arena`.
bool buildEnum(Context& context, Arena& arena, const Descriptor& proto, const Features& features,
               EnumType& type);

}  // namespace tensorproto
