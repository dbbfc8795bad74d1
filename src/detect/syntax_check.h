#pragma once

#include <string_view>

#include "base/context.h"
#include "syntax/source.h"

// Finds syntax errors in text whose schema is unknown.
namespace tensorproto::detect {

// Distinguishes text format, which may have syntax errors, from prose, code and other formats.
bool resemblesTextFormat(std::string_view text);

// Whether `text` starts with a JSON object, or with an array of objects.
bool resemblesJson(std::string_view text);

// Copies `input` into the arena, followed by kPadding zeros.
std::string_view copyPaddedText(Context& context, Slice input, uint32_t maxSize = UINT32_MAX);

// Returns false, with the syntax error recorded, if `input` resembles text format or JSON but is
// not valid. `head` is the start of `input`.
bool checkSyntax(Context& context, Slice input, std::string_view head);

}  // namespace tensorproto::detect
