#include "edit/splices.h"

#include <algorithm>
#include <compare>
#include <utility>

#include "base/characters.h"
#include "base/sort.h"
#include "edit/members.h"

namespace tensorproto::edit {
namespace {

bool isSpace(char c) { return c == ' ' || c == '\t'; }
bool isWordCharacter(char c) { return isLetter(c) || isDigit(c) || c == '.'; }

std::strong_ordering compareStarts(std::string_view a, std::string_view b) {
  return a.data() <=> b.data();
}

// Insertions at one position keep the order in which they were added.
std::strong_ordering compareSplices(const Splice* a, const Splice* b) {
  if (a->begin != b->begin) return a->begin <=> b->begin;
  return a->end != b->end ? a->end <=> b->end : a <=> b;
}

}  // namespace

void Splicer::replace(std::string_view range, std::string replacement) {
  splices_.push_back(
      {.begin = range.data(), .end = getEnd(range), .replacement = std::move(replacement)});
}

const std::vector<Splice>& Splicer::finish() {
  sortBy<compareStarts>(std::span(removals_));
  for (size_t i = 0; i < removals_.size();) {
    std::string_view range = removals_[i];
    for (++i; i < removals_.size() && skipSpaces(getEnd(range)) >= removals_[i].data(); ++i) {
      range = {range.data(), getEnd(removals_[i])};
    }
    replace(expandRemoval(range), {});
  }
  std::vector<Splice*> order;
  order.reserve(splices_.size());
  for (Splice& splice : splices_) order.push_back(&splice);
  sortBy<compareSplices>(std::span(order));

  std::vector<Splice> sorted;
  for (Splice* splice : order) {
    if (!sorted.empty() && splice->begin <= sorted.back().end) {
      sorted.back().end = std::max(sorted.back().end, splice->end);
      sorted.back().replacement += splice->replacement;
    } else {
      sorted.push_back(std::move(*splice));
    }
  }
  for (auto& [first, last, replacement] : sorted) {
    if (replacement.empty() && last == end() && !text_.ends_with('\n') && first != begin() &&
        first[-1] == '\n') {
      // The text keeps its lack of a final line ending.
      first -= first - begin() > 1 && first[-2] == '\r' ? 2 : 1;
    }
    const char previous = !replacement.empty() ? replacement.back()
                          : first != begin()   ? first[-1]
                                               : ' ';
    if (last != end() && isWordCharacter(previous) && isWordCharacter(*last)) replacement += ' ';
  }
  return splices_ = std::move(sorted);
}

std::string_view Splicer::expandRemoval(std::string_view range) const {
  const char* const before = skipSpacesBackward(range.data());
  const char* const after = skipSpaces(getEnd(range));
  const bool endsLine = after == end() || *after == '\n' || (*after == '\r' && after[1] == '\n');
  if (!startsLine(range.data())) {
    const bool isLast = endsLine || std::string_view("#}>]").contains(*after);
    if (isLast) return {before, getEnd(range)};
  } else if (endsLine) {
    return {before, after == end() ? after : after + (*after == '\r' ? 2 : 1)};
  }
  return {range.data(), after};
}

void Splicer::writeText(Buffer& out) const {
  const char* position = begin();
  for (const Splice& splice : splices_) {
    out.append({position, std::max(position, splice.begin)});
    out.append(splice.replacement);
    position = splice.end;
  }
  out.append({position, end()});
}

const char* Splicer::skipSpaces(const char* position) const {
  while (position != end() && isSpace(*position)) ++position;
  return position;
}

const char* Splicer::skipSpacesBackward(const char* position) const {
  while (position != begin() && isSpace(position[-1])) --position;
  return position;
}

std::string_view Splicer::findLine(const char* position) const {
  if (line_.data() == nullptr || position < line_.data() || position > getEnd(line_)) {
    const char* start = position;
    while (start != begin() && start[-1] != '\n') --start;
    line_ = {start, std::find(position, end(), '\n')};
  }
  return line_;
}

std::string_view Splicer::getIndentation(const char* position) const {
  const char* const start = findLine(position).data();
  return {start, skipSpaces(start)};
}

bool Splicer::startsLine(const char* position) const {
  position = skipSpacesBackward(position);
  return position == begin() || position[-1] == '\n';
}

const char* Splicer::findLineEnd(const char* position) const {
  const char* const lineFeed = getEnd(findLine(position));
  return lineFeed != end() && lineFeed != position && lineFeed[-1] == '\r' ? lineFeed - 1
                                                                           : lineFeed;
}

std::string_view Splicer::getLineEnding(const char* position) const {
  std::string_view line = findLine(position);
  if (getEnd(line) == end() && line.data() != begin()) line = {begin(), line.data() - 1};
  return line.ends_with('\r') && getEnd(line) != end() ? "\r\n" : "\n";
}

std::string_view Splicer::findIndentationUnit() const {
  for (const char* position = begin(); indentationUnit_.empty();) {
    position = std::find(position, end(), '\n');
    if (position == end()) return indentationUnit_ = "  ";
    const char* const lineStart = ++position;
    position = skipSpaces(position);
    if (position != end() && (isLetter(*position) || *position == '"')) {
      indentationUnit_ = {lineStart, position};
    }
  }
  return indentationUnit_;
}

}  // namespace tensorproto::edit
