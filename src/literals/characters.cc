#include "literals/characters.h"

#include <algorithm>

namespace tensorproto::literals {

size_t getSpaceSize(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
  if ((text[0] & 0x80) == 0) return 0;
  if (text.starts_with("\u00a0")) return 2;
  return isOneOf(text.substr(0, 3), "\u2009 \u200b \u202f \u3000 \ufeff") ? 3 : 0;
}

std::string_view trimStart(std::string_view text) {
  while (const size_t size = getSpaceSize(text)) text.remove_prefix(size);
  return text;
}

std::string_view trim(std::string_view text) {
  text = trimStart(text);
  for (size_t size = 1; size <= std::min<size_t>(3, text.size()); ++size) {
    if (getSpaceSize(text.substr(text.size() - size)) != size) continue;
    text.remove_suffix(size);
    size = 0;
  }
  return text;
}

bool isOneOf(std::string_view word, std::string_view list) {
  for (size_t start = 0; start < list.size();) {
    const size_t end = std::min(list.find(' ', start), list.size());
    if (list.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace tensorproto::literals
