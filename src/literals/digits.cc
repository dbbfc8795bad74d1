#include "literals/digits.h"

#include <algorithm>
#include <array>

#include "base/base64.h"
#include "literals/characters.h"

namespace tensorproto::literals {
namespace {

// `pairs` lists each opening character, and after it the one that closes it.
std::string_view unwrap(std::string_view text, std::string_view pairs) {
  text = trim(text);
  for (size_t i = 0; i < pairs.size() && text.size() >= 2; i += 2) {
    if (text.front() == pairs[i] && text.back() == pairs[i + 1]) {
      return trim(text.substr(1, text.size() - 2));
    }
  }
  return text;
}

constexpr std::string_view kQuotes = "\"\"''``";

struct HexGroup {
  std::string_view digits;
  bool hasPrefix;
};

// Takes a run of digits, and the separator after it. The run is empty at any other character.
HexGroup takeGroup(std::string_view& text) {
  const bool hasPrefix = text.size() > 2 && text[0] == '0' && (text[1] | 0x20) == 'x';
  if (hasPrefix) text.remove_prefix(2);
  size_t size = 0;
  while (size < text.size() && getHexValue(text[size]) < 16) ++size;
  const HexGroup group{.digits = text.substr(0, size), .hasPrefix = hasPrefix};
  text.remove_prefix(size);
  // A separator is allowed only between single bytes, so that hex dump offsets are not read as
  // data.
  const bool joinsBytes = size == 2 && text.size() > 1 && (text[0] == ':' || text[0] == '-') &&
                          getHexValue(text[1]) < 16;
  text = trimStart(text.substr(joinsBytes ? 1 : 0));
  return group;
}

bool resemblesHex(std::string_view text, bool isComplete) {
  while (!text.empty()) {
    if (takeGroup(text).digits.empty()) return !isComplete && text.size() <= 2;
  }
  return true;
}

bool isGraphicAscii(char c) { return c >= '!' && c <= '~'; }

bool isBase64Digit(char c) {
  static constexpr auto kIsDigit = [] {
    std::array<bool, 256> table{};
    for (char letter = 'A'; letter <= 'Z'; ++letter) table[letter] = table[letter | 0x20] = true;
    for (const char digit : std::string_view("0123456789+/-_")) table[digit] = true;
    return table;
  }();
  return kIsDigit[static_cast<uint8_t>(c)];
}

// Accepts one word, or lines of the length that encoders write, but not a list of words.
bool resemblesBase64(std::string_view text, bool isComplete) {
  constexpr size_t kMinLineLength = 40;
  size_t total = 0;
  char last = 0;
  const std::string_view start = text.substr(0, kMinLineLength);
  while (!text.empty() && text[0] != '=') {
    const size_t size = std::ranges::find_if_not(text, isBase64Digit) - text.begin();
    total += size;
    if (size > 0) last = text[size - 1];
    const std::string_view rest = text.substr(size);
    if (rest.empty() || rest[0] == '=') {
      text = rest;
      break;
    }
    if (size < kMinLineLength || getSpaceSize(rest) == 0) return false;
    text = trimStart(rest);
  }
  if (!isComplete) return true;
  if (!text.empty()) return total > 0 && isOneOf(text, "= ==");
  // Unlike most words, base64 has capitals, and the spare bits of its last digit are zero.
  const bool hasCapital = std::ranges::any_of(start, [](char c) { return c >= 'A' && c <= 'Z'; });
  constexpr std::array<std::string_view, 4> kLastDigits{"", "", "AQgw", "AEIMQUYcgkosw048"};
  return total % 4 == 0 || (hasCapital && kLastDigits[total % 4].contains(last));
}

}  // namespace

std::optional<LiteralError> readHex(std::string_view text, Buffer& out) {
  text = unwrap(text, "\"\"''``[]{}");
  const bool hasCommas = text.contains(',');
  while (!text.empty()) {
    const auto [digits, hasPrefix] = takeGroup(text);
    if (digits.empty()) {
      return LiteralError{.position = digits.data(),
                          .reason = text.starts_with("...")
                                        ? "unexpected ellipsis: the printed value is truncated"
                                        : "invalid character: expected a hex digit"};
    }
    if (text.starts_with(',')) text = trimStart(text.substr(1));
    if (digits.size() == 1 && (hasPrefix || hasCommas)) {
      out.append(static_cast<char>(getHexValue(digits[0])));
      continue;
    }
    const bool endsAtInvalidCharacter =
        !text.empty() && text.data() == digits.data() + digits.size();
    if (digits.size() % 2 != 0 && !endsAtInvalidCharacter) {
      return LiteralError{.position = &digits.back(),
                          .reason =
                              "an odd number of hex digits ends here, but each byte takes two; "
                              "if these are decimal numbers, put commas between them"};
    }
    char* to = out.reserve(digits.size() / 2);
    for (size_t i = 0; i + 1 < digits.size(); i += 2) {
      *to++ = static_cast<char>((getHexValue(digits[i]) * 16) + getHexValue(digits[i + 1]));
    }
    out.advanceTo(to);
  }
  return std::nullopt;
}

std::optional<LiteralError> readBase64(std::string_view text, Buffer& out) {
  text = unwrap(text, kQuotes);
  Buffer digits;
  digits.reserve(text.size());
  for (std::string_view rest = text; !rest.empty();) {
    size_t size = 1;
    while (size < rest.size() && isGraphicAscii(rest[size])) ++size;
    digits.append(rest.substr(0, size));
    rest = trimStart(rest.substr(size));
  }
  char* to = out.reserve(getBase64DecodeCapacity(digits.size()));
  const auto [size, error] = decodeBase64(digits.text(), reinterpret_cast<uint8_t*>(to));
  if (error == nullptr) {
    out.advanceTo(to + size);
    return std::nullopt;
  }
  for (const char* position = digits.text().data(); position < error; ++position)
    text = trimStart(text.substr(1));
  return LiteralError{.position = text.data(),
                      .reason = text.empty() ? "the base64 ends in the middle of a byte"
                                             : "invalid character at this position in base64"};
}

std::optional<Language> guessDigits(std::string_view text, bool isComplete) {
  text = unwrap(text, kQuotes);
  if (!isComplete && !text.empty() && kQuotes.contains(text[0])) text.remove_prefix(1);
  if (resemblesHex(text, isComplete)) return Language::kHex;
  if (resemblesBase64(text, isComplete)) return Language::kBase64;
  return std::nullopt;
}

}  // namespace tensorproto::literals
