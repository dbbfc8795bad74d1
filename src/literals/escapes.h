#pragma once

#include "base/buffer.h"
#include "literals/language.h"
#include "literals/lexer.h"
#include "syntax/source.h"

namespace tensorproto::literals {

// Appends the bytes of a string or character token, by the escape rules of `language`. Where a
// language's strings hold characters and not bytes, `charset` says how those are stored.
bool readString(Source& source, const Token& string, Language language, Charset charset,
                Buffer& out);

}  // namespace tensorproto::literals
