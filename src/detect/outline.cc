#include "detect/outline.h"

#include <algorithm>

#include "text/lexer.h"

namespace tensorproto::detect {
namespace {

using Shape = Outline::Shape;

bool isWordCharacter(char c) {
  return isLetter(c) || isDigit(c) || c == '.' || c == '-' || c == '+';
}

class OutlineParser {
 public:
  OutlineParser(std::string_view text, bool isComplete, uint32_t maxDepth)
      : position_(text.data()),
        end_(position_ + text.size()),
        isComplete_(isComplete),
        maxDepth_(maxDepth) {}

  Outline run() {
    if (rest().starts_with("\xef\xbb\xbf")) position_ += 3;
    skipSpace();
    const char* const start = position_;
    outline_.isJsonArray = accept('[') && peek() == '{';
    if (!outline_.isJsonArray) position_ = start;
    outline_.isJson = accept('{');
    parseMembers(0);
    if (outline_.isJsonArray) return std::move(outline_);
    for (; !atEnd(); parseMembers(0)) {
      ++position_;
      skipSpace();
      if (!outline_.isJson || !atEnd()) ++outline_.syntaxErrorCount;
    }
    return std::move(outline_);
  }

 private:
  // Stops at the end, or before a closing bracket.
  void parseMembers(uint32_t depth) {
    while (!atEnd() && peek() != '}' && peek() != '>') {
      if (accept(',') || accept(';')) continue;
      const std::string_view name = readName();
      if (name.empty()) {
        skipStrayToken();
        continue;
      }
      if (peek() == '=') ++outline_.syntaxErrorCount;
      const bool hasColon = accept(':') || accept('=');
      if (accept('[')) {
        parseList(name, depth);
      } else if (hasColon || peek() == '{' || peek() == '<' || atString() || isDigit(peek())) {
        parseValue({.name = name}, depth);
      } else if (!isTruncatedHere()) {
        addLeaf({.name = name});
      }
    }
  }

  void parseList(std::string_view name, uint32_t depth) {
    const size_t first = outline_.entries.size();
    for (uint32_t open = 1; open > 0 && !atEnd() && peek() != '}';) {
      if (accept(',')) continue;
      if (accept('[')) {
        ++open;
      } else if (accept(']')) {
        --open;
      } else if (peek() == '{' || peek() == '<' || outline_.entries.size() == first) {
        parseValue({.name = name, .isInList = true}, depth);
      } else if (atString()) {
        readString();
      } else if (readWord().empty()) {
        skipStrayToken();
      }
    }
    if (outline_.entries.size() == first) {
      addLeaf({.name = name, .shape = Shape::kEmptyList, .isInList = true});
    }
  }

  void parseValue(Outline::Entry entry, uint32_t depth) {
    if (accept('{') || accept('<')) return parseBlock(entry, depth);
    if (atString()) {
      entry.shape = Shape::kString;
      entry.value = readString();
      while (!outline_.isJson && atString()) readString();
      if (isTruncatedHere()) entry.shape = Shape::kMissing;
    } else {
      entry.value = readWord();
      if (isTruncatedHere()) return;
      if (!entry.value.empty()) entry.shape = Shape::kWord;
    }
    addLeaf(entry);
  }

  void parseBlock(Outline::Entry entry, uint32_t depth) {
    entry.shape = Shape::kBlock;
    const size_t index = outline_.entries.size();
    outline_.entries.push_back(entry);
    // A JSON map takes a level of its own. The parser reports an exceeded depth limit.
    if (depth > 2 * maxDepth_) position_ = end_;
    parseMembers(depth + 1);
    if (!accept('}')) accept('>');
    outline_.entries[index].end = outline_.entries.size();
  }

  void addLeaf(Outline::Entry entry) {
    if (entry.shape == Shape::kMissing && !isTruncatedHere()) ++outline_.syntaxErrorCount;
    entry.end = outline_.entries.size() + 1;
    outline_.entries.push_back(entry);
  }

  std::string_view readName() {
    if (atString()) {
      if (!outline_.isJson) ++outline_.syntaxErrorCount;
      const char* const opening = position_;
      const std::string_view name = readString();
      return name.empty() ? std::string_view(opening, 1) : name;
    }
    if (peek() != '[') return isLetter(peek()) ? readWord() : std::string_view();
    const char* close = position_ + 1;
    while (close < end_ && (isWordCharacter(*close) || *close == '/' || *close == ' ')) ++close;
    return close < end_ && *close == ']' ? takeUntil(close + 1) : std::string_view();
  }

  std::string_view readWord() {
    return takeUntil(std::find_if_not(position_, end_, isWordCharacter));
  }

  // An unclosed string ends with its line.
  std::string_view readString() {
    const char quote = *position_++;
    const char* close = position_;
    while (close < end_ && *close != quote && *close != '\n') {
      close += *close == '\\' && close + 1 < end_ ? 2 : 1;
    }
    const std::string_view value(position_, close);
    takeUntil(close < end_ ? close + 1 : end_);
    return value;
  }

  void skipStrayToken() {
    const auto isOutsideAscii = [](char c) { return (c & 0x80) != 0; };
    if (isOutsideAscii(peek())) {
      // This is usually a curly quote or a no-break space in otherwise valid text.
      takeUntil(std::find_if_not(position_, end_, isOutsideAscii));
      ++outline_.syntaxErrorCount;
      return;
    }
    if (readWord().empty()) takeUntil(std::min(position_ + 1, end_));
    if (!isTruncatedHere()) ++outline_.strayTokenCount;
  }

  std::string_view takeUntil(const char* end) {
    const std::string_view token(position_, end);
    position_ = end;
    skipSpace();
    return token;
  }

  bool accept(char symbol) {
    if (atEnd() || *position_ != symbol) return false;
    takeUntil(position_ + 1);
    return true;
  }

  void skipSpace() {
    while (!atEnd()) {
      if (*position_ == ' ' || (*position_ >= '\t' && *position_ <= '\r')) {
        ++position_;
      } else if (*position_ == '#' || (*position_ == '/' && rest().starts_with("//"))) {
        if (*position_ == '/') ++outline_.syntaxErrorCount;
        position_ = std::find_if(position_, end_, [](char c) { return c == '\n' || c == '\r'; });
      } else {
        return;
      }
    }
  }

  [[nodiscard]] std::string_view rest() const { return {position_, end_}; }
  [[nodiscard]] bool atEnd() const { return position_ == end_; }
  [[nodiscard]] bool isTruncatedHere() const { return atEnd() && !isComplete_; }
  [[nodiscard]] char peek() const { return atEnd() ? '\0' : *position_; }
  [[nodiscard]] bool atString() const { return peek() == '"' || peek() == '\''; }

  const char* position_;
  const char* end_;
  bool isComplete_;
  uint32_t maxDepth_;
  Outline outline_;
};

bool hasPathInRange(const Outline& outline, uint32_t first, uint32_t end, std::string_view path) {
  const size_t dot = path.find('.');
  for (uint32_t i = first; i < end; i = outline.entries[i].end) {
    if (outline.entries[i].name != path.substr(0, dot)) continue;
    if (dot == std::string_view::npos ||
        hasPathInRange(outline, i + 1, outline.entries[i].end, path.substr(dot + 1))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool Outline::has(std::string_view path) const {
  return hasPathInRange(*this, 0, entries.size(), path);
}

Outline parseOutline(std::string_view text, bool isComplete, uint32_t maxDepth) {
  return OutlineParser(text, isComplete, maxDepth).run();
}

}  // namespace tensorproto::detect
