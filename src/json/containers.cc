#include "json/containers.h"

#include <algorithm>

namespace tensorproto {

bool JsonContainers::startMember(Container& open) {
  if (open.closer == ']') return (lexer_.peek() != ']' && !lexer_.atEnd()) || failNoMember(open);
  open.keyPosition = lexer_.position();
  if (lexer_.peek() != '"') return failNoMember(open);
  TRY(lexer_.readString(open.key));
  return lexer_.accept(':') || failInside(open, "a colon");
}

bool JsonContainers::skipValue(std::string_view name, uint32_t depth) {
  const char bracket = lexer_.peek();
  if (bracket != '{' && bracket != '[') return scalars_.skip();
  // A list of messages takes two brackets for each level.
  if (depth > (2 * limits_.maxDepth) + 1) return reporter_.failTooDeep(lexer_.position());
  const char* const start = lexer_.position();
  const auto known = std::ranges::lower_bound(skipped_, start, {}, &Span::start);
  if (known != skipped_.end() && known->start == start) {
    lexer_.moveTo(known->end);
    return true;
  }
  const size_t index = skipped_.size();
  const bool isNew = known == skipped_.end();
  if (isNew) skipped_.push_back({.start = start, .end = nullptr});
  Container open{.name = name};
  TRY(enter(open, bracket));
  while (!open.isClosed) TRY(skipValue(name, depth + 1) && next(open));
  if (!isNew) return true;
  constexpr ptrdiff_t kMinCachedBytes = 128;
  skipped_[index].end = lexer_.position();
  if (lexer_.position() - start < kMinCachedBytes) skipped_.pop_back();
  return true;
}

bool JsonContainers::failUnopened(const Container& open) {
  return lexer_.failExpected(
      {open.closer == '}' ? "{ to open " : "[ to open the list ", open.name});
}

bool JsonContainers::failNoMember(const Container& open) {
  const char* position = lexer_.position();
  if (*position != open.closer) {
    return reporter_.checkCommaInNumber(position) && failInside(open, "a name in double quotes");
  }
  while (*position != ',') --position;
  return reporter_.fail(position, {"JSON allows no trailing comma; delete it"});
}

bool JsonContainers::failInside(const Container& open, const char* expected) {
  if (lexer_.atEnd() || lexer_.peek() == (open.closer == '}' ? ']' : '}')) {
    return reporter_.failUnclosed(open.name, open.opening, lexer_.position());
  }
  return lexer_.failExpected({expected});
}

}  // namespace tensorproto
