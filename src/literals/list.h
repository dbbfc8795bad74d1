#pragma once

#include <optional>

#include "base/buffer.h"
#include "literals/language.h"
#include "literals/lexer.h"
#include "syntax/source.h"

namespace tensorproto::literals {

// Parses an integer in any base, with separators and a suffix. It saturates at UINT32_MAX.
std::optional<uint32_t> parseInteger(std::string_view text, Language language);

// Appends the values of a list, which ends with the text where it does not start with a bracket.
// `mayOmitCommas` admits the form that Go prints, [50 2 32 1].
bool readList(Source& source, Lexer& lexer, Language language, bool mayOmitCommas, Buffer& out);

// Records an error for an unexpected `token`, and returns false.
bool failAtToken(Source& source, const Token& token, std::string_view expected);

}  // namespace tensorproto::literals
