#include "syntax/source.h"

#include <algorithm>

#include "base/utf8.h"
#include "syntax/utf16.h"

namespace tensorproto {
namespace {

bool isContinuationByte(char byte) { return (byte & 0xc0) == 0x80; }

size_t countCharacters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, isContinuationByte);
}

// Returns the line around `position` with a caret under it. A long line is truncated at both ends.
std::string formatExcerpt(const char* lineStart, const char* position, const char* end) {
  constexpr ptrdiff_t kMaxBefore = 60;
  constexpr size_t kMaxAfter = 40;
  const char* start = position - std::min(position - lineStart, kMaxBefore);
  while (start < position && isContinuationByte(*start)) ++start;
  const std::string before =
      concat({start > lineStart ? "…" : "", sanitizeText({start, position}, kMaxBefore)});
  const std::string_view rest(position, end);
  return concat({before, sanitizeText(rest.substr(0, rest.find_first_of("\r\n")), kMaxAfter), "\n",
                 std::string(countCharacters(before), ' '), "^"});
}

}  // namespace

Source::Source(Context& context, std::string_view bytes) : context_(context), text_(bytes) {
  if (hasUtf16ByteOrderMark(bytes)) {
    isInvalidUtf16_ = !transcodeUtf16(bytes, transcoded_);
    text_ = transcoded_.text();
  }
  if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  scanPosition_ = lineStart_ = begin();
}

std::string_view copySourceText(Arena& arena, Fragments fragments) {
  std::string text = concat(fragments);
  const size_t size = text.size();
  text.append(kPadding, '\0');
  return arena.copy(text).substr(0, size);
}

bool Source::checkEncoding() {
  if (isInvalidUtf16_) {
    return fail(end(), kInvalidUtf8,
                {"invalid UTF-16: expected a character, found an unpaired surrogate or an odd "
                 "final byte"});
  }
  if (text_.size() < 4) return true;
  const char* head = begin();
  const bool hasAlternatingZeros = (head[0] == 0) == (head[2] == 0) &&
                                   (head[1] == 0) == (head[3] == 0) &&
                                   (head[0] == 0) != (head[1] == 0);
  const auto first = load<uint32_t>(head);
  const bool isUtf32 = first == 0x0000feff || first == 0xfffe0000;
  if (!hasAlternatingZeros && !isUtf32) return true;
  context_.fail(kInvalidUtf8,
                {"unsupported encoding ", isUtf32 ? "UTF-32" : "UTF-16 without a byte order mark",
                 "; save the text as UTF-8"});
  context_.error.location = getLocation(head);
  return false;
}

TextLocation Source::getLocation(const char* position) {
  if (position < scanPosition_) {
    scanPosition_ = lineStart_ = begin();
    location_ = {.line = 1, .column = 1};
  }
  for (; scanPosition_ < position; ++scanPosition_) {
    if (*scanPosition_ == '\n' || (*scanPosition_ == '\r' && scanPosition_[1] != '\n')) {
      location_ = {.line = location_.line + 1, .column = 1};
      lineStart_ = scanPosition_ + 1;
    } else if (!isContinuationByte(*scanPosition_)) {
      ++location_.column;
    }
  }
  return location_;
}

bool Source::fail(const char* position, ErrorCode code, Fragments reason) {
  context_.fail(code, reason);
  return setErrorLocation(position);
}

bool Source::setErrorLocation(const char* position) {
  position = std::min(position, end());
  context_.error.location = getLocation(position);
  context_.error.excerpt = formatExcerpt(lineStart_, position, end());
  return false;
}

}  // namespace tensorproto
