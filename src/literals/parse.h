#pragma once

#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "base/context.h"
#include "literals/language.h"

namespace tensorproto::literals {

// Fills the empty `out` with the decoded bytes of `text`. The text must be followed by
// kPadding zero bytes.
bool parseBytes(Context& context, std::string_view text, std::optional<Language> language,
                Buffer& out);

}  // namespace tensorproto::literals
