#pragma once

#include <cstdint>
#include <string_view>

namespace tensorproto {

// Whether all of `text` is a JSON number. The byte after `text` must not be a digit.
bool isJsonNumber(std::string_view text);

struct Magnitude {
  uint64_t value = 0;
  bool isInteger = true;
  bool overflows = false;
};

// Parses the absolute value of a JSON number exactly. 1e2 and 100.0 are integers.
Magnitude parseMagnitude(std::string_view number);

}  // namespace tensorproto
