#pragma once

#include <string>
#include <string_view>

#include "message/message.h"
#include "tensor/dtype.h"

// These functions format a value as one short line in the style of text format, without control
// characters.
namespace tensorproto::diff {

// Returns up to `maxSize` bytes of `text` from offset `from`, in double quotes.
std::string formatText(std::string_view text, size_t from = 0, size_t maxSize = 80);

std::string formatValue(Context& context, const Field& field, Value value);

// Prints enough digits for the float or double to round-trip.
std::string formatReal(double value, bool isFloat);

std::string formatComplex(double real, double imaginary, bool isFloat);

// `value` is sign-extended if `dtype` is signed.
std::string formatInteger(const Dtype& dtype, uint64_t value);

// Returns the start offset of an excerpt that includes the first difference between `a` and `b`.
size_t findExcerptStart(std::string_view a, std::string_view b);

}  // namespace tensorproto::diff
