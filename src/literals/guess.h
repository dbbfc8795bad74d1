#pragma once

#include <optional>
#include <string_view>

#include "literals/language.h"

namespace tensorproto::literals {

// A prefix of this size suffices to exclude that a long text is a literal.
inline constexpr uint32_t kGuessPrefixBytes = 64 << 10;

// Returns the language of `text`, or nothing if it is not a literal. A literal with a syntax error
// still has a language. `isComplete` is false for a prefix of a longer text.
std::optional<Language> guessLanguage(std::string_view text, bool isComplete = true);

}  // namespace tensorproto::literals
