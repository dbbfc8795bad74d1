#include "text/path_parser.h"

#include "base/utf8.h"
#include "syntax/diagnostics.h"
#include "text/scalars.h"

namespace tensorproto {
namespace {

// The lexer skips from # to the end of the line. The terminator detects that it has done so.
constexpr std::string_view kPathTerminator = ";";

// The lexer reports a location in text format, which a path is not.
bool convertToPathError(Context& context) {
  if (context.error.location.line == 0) return false;
  return context.fail(kInvalidArgument, {"invalid path: ", context.error.reason});
}

class PathParser {
 public:
  PathParser(Context& context, std::string_view text)
      : context_(context),
        source_(context, copySourceText(context.arena, {text, kPathTerminator})),
        lexer_(source_) {}

  bool parse(std::vector<PathSegment>& segments) {
    for (;;) {
      PathSegment& segment = segments.emplace_back();
      TRY(readName(segment));
      if (lexer_.accept('[')) TRY(readSubscript(segment));
      segment.text = {source_.begin(), lexer_.position()};
      if (getRemainingText() == kPathTerminator) return true;
      TRY(lexer_.accept('.') || failSyntax("'.' or the end of the path"));
    }
  }

 private:
  bool readName(PathSegment& segment) {
    segment.name = lexer_.readIdentifier();
    if (!segment.name.empty()) return true;
    std::string name;
    TRY(lexer_.peek() == '[' ? lexer_.readBracketedName(name) : failSyntax("a field name"));
    segment.name = context_.arena.copy(name);
    return true;
  }

  bool readSubscript(PathSegment& segment) {
    const char* const start = lexer_.position();
    if (lexer_.atString()) {
      std::string_view value;
      TRY(lexer_.readString(value));
      segment.quotedSubscript = context_.arena.copy(value);
    } else {
      const bool isValue = lexer_.atNumber() || isLetter(lexer_.peek()) || lexer_.peek() == '-';
      TRY(isValue ? skipScalar(lexer_) : failSyntax("an index"));
    }
    segment.subscript = {start, lexer_.position()};
    return lexer_.accept(']') || failSyntax("']'");
  }

  [[nodiscard]] std::string_view getRemainingText() const {
    return {lexer_.position(), source_.end()};
  }

  bool failSyntax(std::string_view expected) {
    if (lexer_.atEnd()) return context_.fail(kInvalidArgument, {"invalid path: unexpected '#'"});
    std::string_view rest = getRemainingText();
    rest.remove_suffix(kPathTerminator.size());
    return context_.fail(kInvalidArgument,
                         {"invalid path: expected ", expected, ", got ",
                          rest.empty() ? "its end" : concat({"'", sanitizeText(rest), "'"})});
  }

  Context& context_;
  Source source_;
  Lexer lexer_;
};

}  // namespace

bool parsePath(Context& context, std::string_view text, std::vector<PathSegment>& segments) {
  return PathParser(context, text).parse(segments) || convertToPathError(context);
}

const Field* findPathField(Context& context, const MessageType& type, const PathSegment& segment) {
  if (const Field* field = type.byName.get(segment.name)) return field;
  Source source(context, segment.text);
  const Path path(MessageRef::create(context.arena, type));
  context.fail(kUnknownField, {explainUnknownField(source, path, segment.name, &Field::name)});
  return nullptr;
}

// A subscript is followed by its closing bracket and by the padding of the path.

bool parsePathIndex(Context& context, const PathSegment& segment, uint64_t& index) {
  Source source(context, segment.subscript);
  Lexer lexer(source);
  NumberToken token;
  if (lexer.atNumber() && lexer.readNumber(token) && token.isInteger && token.base == 10 &&
      !token.overflows) {
    index = token.value;
    return true;
  }
  return context.fail(kInvalidArgument, {"invalid path: expected a decimal index, got ",
                                         sanitizeText(segment.subscript)});
}

bool parsePathKey(Context& context, const PathSegment& segment, const Field& keyField, Value& key) {
  Source source(context, segment.subscript);
  Lexer lexer(source);
  std::string_view unknownEnum;
  return parseScalar(context, source, lexer, keyField, key, unknownEnum) ||
         convertToPathError(context);
}

}  // namespace tensorproto
