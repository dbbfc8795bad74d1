#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tensorproto {

// The print functions write at most this many characters, and return the end of their output.
inline constexpr size_t kMaxNumberText = 32;

char* printInteger(char* out, uint64_t bits, bool isSigned);

// Prints as protoc does: 6 significant digits for a float and 15 for a double if those round-trip,
// otherwise 9 and 17. Non-finite values print as "inf", "-inf" and "nan".
char* printFloat(char* out, float value);
char* printDouble(char* out, double value);

// Prints the minimum number of digits that round-trips. `value` must be finite.
char* printShortest(char* out, float value);
char* printShortest(char* out, double value);

// Returns the double nearest to the decimal number `text`, whose syntax the caller has validated.
double parseDouble(std::string_view text);

}  // namespace tensorproto
