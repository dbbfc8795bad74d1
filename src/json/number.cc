#include "json/number.h"

#include <algorithm>

#include "base/characters.h"
#include "base/error.h"

namespace tensorproto {
namespace {

void appendDigit(Magnitude& magnitude, uint32_t digit) {
  constexpr uint64_t kTenth = UINT64_MAX / 10;
  magnitude.overflows |= magnitude.value > (digit > UINT64_MAX % 10 ? kTenth - 1 : kTenth);
  magnitude.value = (magnitude.value * 10) + digit;
}

// `text` is empty, or starts at the `e`.
int64_t parseExponent(std::string_view text) {
  constexpr int64_t kMaxExponent = int64_t{1} << 40;
  int64_t exponent = 0;
  for (const char c : text) {
    if (isDigit(c)) exponent = std::min((exponent * 10) + (c - '0'), kMaxExponent);
  }
  return text.size() > 1 && text[1] == '-' ? -exponent : exponent;
}

}  // namespace

bool isJsonNumber(std::string_view text) {
  const char* const end = text.data() + text.size();
  const char* position = text.data() + (text.starts_with('-') ? 1 : 0);
  TRY(isDigit(*position));
  position = *position == '0' ? position + 1 : skipDigits(position);
  if (position != end && *position == '.' && isDigit(position[1]))
    position = skipDigits(position + 1);
  if (position != end && (*position | 0x20) == 'e') {
    position += position[1] == '-' || position[1] == '+' ? 2 : 1;
    TRY(isDigit(*position));
    position = skipDigits(position);
  }
  return position == end;
}

Magnitude parseMagnitude(std::string_view number) {
  const char* const end = number.data() + number.size();
  const char* position = number.data() + (number[0] == '-' ? 1 : 0);
  const char* const point = skipDigits(position);
  const char* const digitsEnd = point != end && *point == '.' ? skipDigits(point + 1) : point;
  int64_t integerDigitCount = (point - position) + parseExponent({digitsEnd, end});
  Magnitude magnitude;
  for (; position != digitsEnd; ++position) {
    if (position == point) continue;
    if (integerDigitCount-- > 0) {
      appendDigit(magnitude, *position - '0');
    } else if (*position != '0') {
      magnitude.isInteger = false;
    }
  }
  for (; integerDigitCount > 0 && magnitude.value != 0 && !magnitude.overflows;
       --integerDigitCount) {
    appendDigit(magnitude, 0);
  }
  return magnitude;
}

}  // namespace tensorproto
