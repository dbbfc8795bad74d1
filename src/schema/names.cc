#include "schema/names.h"

#include <algorithm>

#include "base/characters.h"
#include "base/concat.h"

namespace tensorproto {

bool isIdentifier(std::string_view name) {
  return !name.empty() && isLetter(name[0]) &&
         std::ranges::all_of(name, [](char c) { return isLetter(c) || isDigit(c); });
}

bool isFullName(std::string_view name) {
  // Each name repeats its scope, so without a limit a small set could use unbounded memory.
  constexpr size_t kMaxLength = 1024;
  if (name.size() > kMaxLength) return false;
  for (size_t dot = 0; (dot = name.find('.')) != std::string_view::npos;) {
    if (!isIdentifier(name.substr(0, dot))) return false;
    name.remove_prefix(dot + 1);
  }
  return isIdentifier(name);
}

std::string qualifyName(std::string_view scope, std::string_view name) {
  return concat({scope, scope.empty() ? "" : ".", name});
}

std::string getDefaultJsonName(std::string_view name) {
  std::string out;
  bool startsWord = false;
  for (const char c : name) {
    if (c != '_') out += startsWord && c >= 'a' && c <= 'z' ? static_cast<char>(c - 0x20) : c;
    startsWord = c == '_';
  }
  return out;
}

}  // namespace tensorproto
