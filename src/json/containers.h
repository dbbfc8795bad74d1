#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "json/lexer.h"
#include "json/scalars.h"
#include "syntax/reporter.h"

namespace tensorproto {

// Parses the syntax of JSON objects and lists, independently of their values.
class JsonContainers {
 public:
  // An object or a list that is being read.
  struct Container {
    // The name for error messages.
    std::string_view name;
    const char* opening = nullptr;
    char closer = 0;
    bool isClosed = false;
    // The key of an object's current member. It is valid until the next string is read.
    std::string_view key{};
    const char* keyPosition = nullptr;
  };

  JsonContainers(const Limits& limits, JsonLexer& lexer, JsonScalars& scalars, Reporter& report)
      : limits_(limits), lexer_(lexer), scalars_(scalars), reporter_(report) {}

  // `enter` and `next` each stop at a value, past its key if it has one, or past the closing
  // bracket.
  [[gnu::always_inline]] bool enter(Container& open, char bracket) {
    open.opening = lexer_.position();
    open.closer = bracket == '{' ? '}' : ']';
    if (!lexer_.accept(bracket)) [[unlikely]] {
      return failUnopened(open);
    }
    open.isClosed = lexer_.accept(open.closer);
    return open.isClosed || startMember(open);
  }
  [[gnu::always_inline]] bool next(Container& open) {
    if (lexer_.accept(',')) return startMember(open);
    open.isClosed = true;
    return lexer_.accept(open.closer) ||
           failInside(open, open.closer == '}' ? "a comma or }" : "a comma or ]");
  }

  // Skips any value at nesting depth `depth`.
  bool skipValue(std::string_view name, uint32_t depth);

 private:
  struct Span {
    const char* start;
    const char* end;
  };

  bool startMember(Container& open);
  COLD bool failUnopened(const Container& open);
  COLD bool failInside(const Container& open, const char* expected);
  COLD bool failNoMember(const Container& open);

  const Limits& limits_;
  JsonLexer& lexer_;
  JsonScalars& scalars_;
  Reporter& reporter_;
  // The long values that were skipped, sorted by start. An Any whose "@type" comes last is skipped
  // before it is parsed, so without this cache nested ones would take quadratic time.
  std::vector<Span> skipped_;
};

}  // namespace tensorproto
