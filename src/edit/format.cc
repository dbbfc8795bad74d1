#include "edit/format.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/utf8.h"
#include "edit/members.h"
#include "text/parse.h"

namespace tensorproto::edit {
namespace {

// A list of scalars continues on a new line rather than exceed this column.
constexpr size_t kMaxListColumn = 100;

// Control, invisible and bidirectional characters stay escaped.
bool isPrintable(uint32_t c) {
  return (c >= ' ' && c <= '~') ||
         (c > 0xa0 && (c < 0x200b || c > 0x200f) && (c < 0x2028 || c > 0x202e) &&
          (c < 0x2060 || c > 0x206f) && c != 0xfeff);
}

void appendQuoted(Buffer& out, std::string_view text, char quote) {
  constexpr std::string_view kControls = "\n\r\t";
  const bool isUtf8 = getUtf16Length(text).has_value();
  out.append(quote);
  while (!text.empty()) {
    const auto byte = static_cast<uint8_t>(text[0]);
    const CodePoint character =
        isUtf8 ? decodeUtf8(text) : CodePoint{.value = byte < 0x80 ? byte : 0U};
    const bool isPlain = isPrintable(character.value);
    const size_t size = isPlain ? std::max(character.size, 1U) : 1;
    if (!isPlain || text[0] == quote || text[0] == '\\') out.append('\\');
    if (isPlain) {
      out.append(text.substr(0, size));
    } else if (kControls.contains(text[0])) {
      out.append("nrt"[kControls.find(text[0])]);
    } else {
      for (const int shift : {6, 3, 0}) out.append(static_cast<char>('0' + (byte >> shift & 7)));
    }
    text.remove_prefix(size);
  }
  out.append(quote);
}

// The result is a string, which could not keep other bytes of a comment or a literal.
bool checkUtf8(Source& source) {
  std::string_view rest = source.text();
  if (getUtf16Length(rest)) return true;
  while (const uint32_t size = decodeUtf8(rest).size) rest.remove_prefix(size);
  return source.fail(rest.data(), kInvalidUtf8, {"the text is not UTF-8; save the file as UTF-8"});
}

class Formatter {
 public:
  Formatter(Source& source, const TextStyle& style, Buffer& out)
      : source_(source), lexer_(source), style_(style), out_(out), lineStart_(out.size()) {}

  void formatDocument() {
    collectComments(source_.begin(), Gap::kBetweenLines);
    while (!lexer_.atEnd()) formatMember(0);
    flushComments(0, false);
    if (hasOutput_) out_.append(style_.lineEnding);
  }

  void formatMember(uint32_t depth) {
    // Comments between a name and its value move above the name.
    std::string name(takeToken(Gap::kInsideMember));
    while (name.starts_with('[') && !name.ends_with(']')) name += takeToken(Gap::kInsideMember);
    if (lexer_.peek() == ':') takeToken(Gap::kInsideMember);
    const bool isNegative = takeSign();
    startLine(depth);
    out_.append(name);
    out_.append(atBlock() ? " " : ": ");
    formatValue(depth, isNegative);
    if (lexer_.peek() == ',' || lexer_.peek() == ';') takeToken();
  }

  bool takeSign() { return lexer_.peek() == '-' && !takeToken(Gap::kInsideMember).empty(); }

  void formatValue(uint32_t depth, bool isNegative) {
    hasOutput_ = true;
    if (atBlock()) return formatBlock(depth);
    if (lexer_.peek() == '[') return formatList(depth);
    if (isNegative) out_.append('-');
    if (!lexer_.atString()) return out_.append(takeToken());
    for (;;) {
      const std::string_view literal = takeToken();
      if (style_.quote == '\0') {
        out_.append(literal);
      } else {
        appendQuoted(out_, decodeString(source_, literal), style_.quote);
      }
      if (!lexer_.atString()) return;
      startLine(depth + 2);
    }
  }

 private:
  enum class Gap : uint8_t { kBetweenLines, kInsideMember };

  [[nodiscard]] bool atBlock() const { return lexer_.peek() == '{' || lexer_.peek() == '<'; }

  void formatBlock(uint32_t depth) {
    openBracket('{');
    const bool isEmpty = lexer_.peek() == '}' || lexer_.peek() == '>';
    while (lexer_.peek() != '}' && lexer_.peek() != '>') formatMember(depth + 1);
    closeBracket('}', depth, !isEmpty || !style_.isInline);
  }

  void formatList(uint32_t depth) {
    const bool isExpanded = hasBlockOrComment();
    openBracket('[');
    for (bool isFirst = true; lexer_.peek() != ']'; isFirst = false) {
      const bool isNegative = takeSign();
      if (isExpanded) {
        startLine(depth + 1);
      } else if (!isFirst) {
        continueList(depth + 1, isNegative);
      }
      formatValue(depth + 1, isNegative);
      if (lexer_.peek() == ',') out_.append(takeToken());
      if (!isExpanded) pending_.clear();
    }
    closeBracket(']', depth, isExpanded);
  }

  // Looks ahead to the end of the list that starts at the next token.
  [[nodiscard]] bool hasBlockOrComment() const {
    for (Lexer lexer(source_, lexer_.position()); lexer.peek() != ']';) {
      const std::string_view token = lexer.readRawToken();
      const std::string_view gap(getEnd(token), lexer.position());
      if (isBlock(token) || gap.contains('#') || (isString(token) && lexer.atString())) return true;
    }
    return false;
  }

  void continueList(uint32_t depth, bool isNegative) {
    const size_t size = Lexer(source_, lexer_.position()).readRawToken().size();
    const size_t column = out_.size() - lineStart_ + size + (isNegative ? 3 : 2);
    if (column > kMaxListColumn) return breakLine(depth);
    out_.append(' ');
  }

  void openBracket(char bracket) {
    out_.append(bracket);
    isAfterOpening_ = true;
    takeToken();
  }

  void closeBracket(char bracket, uint32_t depth, bool startsLine) {
    flushComments(depth + 1, false);
    if (startsLine) breakLine(depth);
    out_.append(bracket);
    isAfterOpening_ = false;
    takeToken();
  }

  std::string_view takeToken(Gap gapAfter = Gap::kBetweenLines) {
    const std::string_view token = lexer_.readRawToken();
    collectComments(getEnd(token), gapAfter);
    return token;
  }

  // Records the comments and blank lines from `position` to the next token.
  void collectComments(const char* position, Gap gap) {
    const bool keepsLines = gap == Gap::kBetweenLines;
    for (uint32_t lineCount = 0; position < lexer_.position();) {
      if (*position != '#') {
        if (*position++ == '\n' && ++lineCount == 2 && keepsLines) pending_.emplace_back();
        continue;
      }
      const char* const start = position;
      while (position < lexer_.position() && *position != '\n' && *position != '\r') ++position;
      std::string_view comment(start, position);
      while (comment.back() == ' ' || comment.back() == '\t') comment.remove_suffix(1);
      if (keepsLines && lineCount == 0 && hasOutput_ && pending_.empty() && trailing_.empty()) {
        trailing_ = comment;
      } else {
        pending_.push_back(comment);
      }
      lineCount = 0;
    }
  }

  // A blank line is kept only between two lines of one block.
  void flushComments(uint32_t depth, bool isBeforeLine) {
    if (!trailing_.empty()) {
      out_.append("  ");
      out_.append(std::exchange(trailing_, {}));
      isInComment_ = true;
    }
    bool hasBlankLine = false;
    const auto writeBlankLine = [&] {
      if (std::exchange(hasBlankLine, false) && hasOutput_ && !isAfterOpening_ &&
          !style_.isInline) {
        out_.append(style_.lineEnding);
      }
    };
    for (const std::string_view comment : pending_) {
      if (comment.empty()) {
        hasBlankLine = true;
        continue;
      }
      writeBlankLine();
      breakLine(depth);
      out_.append(comment);
      isInComment_ = true;
    }
    if (isBeforeLine) writeBlankLine();
    pending_.clear();
  }

  void startLine(uint32_t depth) {
    flushComments(depth, true);
    breakLine(depth);
  }

  void breakLine(uint32_t depth) {
    isAfterOpening_ = false;
    if (!std::exchange(hasOutput_, true)) return;
    if (!std::exchange(isInComment_, false) && style_.isInline) return out_.append(' ');
    out_.append(style_.lineEnding);
    lineStart_ = out_.size();
    out_.append(style_.indentation);
    for (uint32_t level = 0; level < depth; ++level) out_.append(style_.indentationUnit);
  }

  Source& source_;
  Lexer lexer_;
  const TextStyle& style_;
  Buffer& out_;
  size_t lineStart_;
  // The unwritten comment that ends the current line.
  std::string_view trailing_;
  // The unwritten comments that have their own lines. An empty string is a blank line.
  std::vector<std::string_view> pending_;
  bool hasOutput_ = false;
  bool isAfterOpening_ = false;
  bool isInComment_ = false;
};

}  // namespace

bool formatText(Context& context, Source& source, Buffer& out) {
  TRY(checkTextSyntax(context, source) && checkUtf8(source));
  const TextStyle style;
  Formatter(source, style, out).formatDocument();
  return true;
}

void formatMember(Context& context, std::string_view member, const TextStyle& style, Buffer& out) {
  Source source(context, copySourceText(context.arena, {member}));
  Formatter(source, style, out).formatMember(0);
}

void formatValue(Context& context, std::string_view value, const TextStyle& style, Buffer& out) {
  Source source(context, copySourceText(context.arena, {value}));
  Formatter formatter(source, style, out);
  formatter.formatValue(0, formatter.takeSign());
}

}  // namespace tensorproto::edit
