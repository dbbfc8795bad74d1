#include "text/parse.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/utf8.h"
#include "message/any.h"
#include "message/maps.h"
#include "message/path.h"
#include "message/required.h"
#include "schema/schema.h"
#include "syntax/reporter.h"
#include "text/lexer.h"
#include "text/scalars.h"

namespace tensorproto {
namespace {

class Parser {
 public:
  Parser(Context& context, Source& source, ParseOptions options)
      : context_(context),
        source_(source),
        lexer_(source),
        reporter_(context, source, options, kInvalidText),
        mergesDuplicates_(options.mergesDuplicates == true) {}

  bool parseRoot(MessageRef message) {
    TRY(checkNotJson());
    const Path path(message);
    while (!lexer_.atEnd()) TRY(parseField(path));
    return true;
  }

  bool skipRoot(MessageRef message) {
    TRY(checkNotJson());
    const Path path(message);
    while (!lexer_.atEnd()) TRY(skipField(path, 0));
    return true;
  }

 private:
  // The position at which a singular field of an open message was set.
  struct Assignment {
    const Field* field;
    const char* position;
  };

  bool checkNotJson() {
    return lexer_.peek() != '{' ||
           reporter_.fail(
               lexer_.position(),
               {"expected text format, but found JSON; text format has no outer braces"});
  }

  bool parseField(const Path& path) {
    const char* const start = lexer_.position();
    const std::string_view name = lexer_.readIdentifier();
    const Field* field = path.message.type().byName.get(name);
    TRY(field != nullptr ? parseKnownField(path, *field, start)
                         : parseOtherField(path, name, start));
    skipSeparator();
    return true;
  }

  void skipSeparator() {
    if (!lexer_.accept(';')) lexer_.accept(',');
  }

  bool parseKnownField(const Path& path, const Field& field, const char* start) {
    if (!field.isRepeated) TRY(assignOnce(path, field, start));
    if (!lexer_.accept(':') && field.message == nullptr) {
      lexer_.failExpected({"a colon and a value after ", field.textName});
      return reporter_.setErrorPath(path, field.name);
    }
    if (field.isRepeated && lexer_.peek() == '[') [[unlikely]] {
      return parseList([&] { return parseValue(path, field); });
    }
    return parseValue(path, field);
  }

  template <typename ParseElement>
  bool parseList(ParseElement parseElement) {
    const char* const opening = lexer_.position();
    lexer_.accept('[');
    if (lexer_.accept(']')) return true;
    for (;;) {
      TRY(parseElement());
      const char* const comma = lexer_.position();
      if (!lexer_.accept(',')) break;
      if (lexer_.peek() == ']') return reporter_.fail(comma, {"a list takes no trailing comma"});
    }
    return lexer_.accept(']') ||
           lexer_.failExpected({"a comma, or ] to close the list opened on line ",
                                source_.getLocation(opening).line});
  }

  bool parseValue(const Path& path, const Field& field) {
    if (field.message != nullptr) {
      const MessageRef child = path.message.addChild(context_.arena, field);
      TRY(parseBlock({path, &field, child}, field.textName));
      if (field.isMap) endEntry(path.message, field, child);
      return true;
    }
    const char* const start = lexer_.position();
    Value value;
    std::string_view unknownEnum;
    if (!parseScalar(context_, source_, lexer_, field, value, unknownEnum)) {
      return reporter_.setErrorPath(path, field.name);
    }
    if (unknownEnum.empty()) [[likely]] {
      path.message.add(context_.arena, field, value);
      return true;
    }
    dropsEntry_ = path.message.type().isMapEntry;
    return reporter_.reportUnknownEnumValue(path, field, unknownEnum, start);
  }

  void endEntry(MessageRef owner, const Field& map, MessageRef entry) {
    completeEntry(context_, entry);
    if (!std::exchange(dropsEntry_, false)) return;
    const Bytes entries = owner.slice(map).bytes();
    owner.set(map, {.slice = Slice(entries.first(entries.size() - sizeof(Value)))});
  }

  bool parseBlock(Path path, std::string_view name) {
    path.opening = lexer_.position();
    const size_t outerAssignments = assignments_.size();
    TRY(parseBraces(path, name, path.depth, [&] { return parseField(path); }));
    assignments_.resize(outerAssignments);
    return true;
  }

  template <typename ParseMember>
  bool parseBraces(const Path& path, std::string_view name, uint32_t depth,
                   ParseMember parseMember) {
    const char* const opening = lexer_.position();
    const char closer = lexer_.peek() == '<' ? '>' : '}';
    if (!lexer_.accept('{') && !lexer_.accept('<')) return failUnopened(path, name);
    if (depth > context_.limits.maxDepth) return reporter_.failTooDeep(opening);
    while (!lexer_.accept(closer)) {
      if (lexer_.atEnd() || lexer_.peek() == '}' || lexer_.peek() == '>') [[unlikely]] {
        reporter_.failUnclosed(name, opening, lexer_.position());
        return reporter_.setErrorPath(path);
      }
      TRY(parseMember());
    }
    return true;
  }

  bool assignOnce(const Path& path, const Field& field, const char* start) {
    const Field* previous = path.message.isSet(field) ? &field : nullptr;
    if (field.oneof != nullptr) previous = path.message.findActiveMember(*field.oneof);
    if (previous != nullptr && !mergesDuplicates_) {
      return reporter_.failSetTwice(path, *previous, assignments_, field, start, &Field::textName);
    }
    assignments_.push_back({.field = &field, .position = start});
    return true;
  }

  // Parses an extension, the content of an Any, or an unknown field.
  COLD bool parseOtherField(const Path& path, std::string_view identifier, const char* start) {
    const MessageType& type = path.message.type();
    if (identifier.empty() && lexer_.peek() == '[') {
      TRY(reporter_.checkShapeForm(type, start, &Field::textName) || reporter_.setErrorPath(path));
    }
    std::string name;
    TRY(readOtherName(identifier, name) || reporter_.setErrorPath(path));
    if (type.isAny && name.contains('/')) return parseAnyContent(path, name, start);
    if (const Field* extension = type.byName.get(name)) {
      return parseKnownField(path, *extension, start);
    }
    // The specification requires that reserved names are skipped.
    if (std::ranges::find(type.reservedNames, name) == type.reservedNames.end()) {
      TRY(reporter_.reportUnknownField(path, name, start, &Field::textName));
    }
    return skipValue(path, name, path.depth);
  }

  COLD bool readOtherName(std::string_view identifier, std::string& name) {
    name = identifier;
    if (!name.empty()) return true;
    if (lexer_.peek() == '[') return lexer_.readBracketedName(name);
    const char* const start = lexer_.position();
    if (lexer_.atString()) {
      return reporter_.fail(
          start, {"expected a field name, but found a quoted string; only JSON quotes names"});
    }
    if (lexer_.peek() == '}' || lexer_.peek() == '>')
      return reporter_.fail(start, {"unexpected ", std::string_view(start, 1),
                                    ": expected a field name; no message is open"});
    if (!isDigit(lexer_.peek())) return lexer_.failExpected({"a field name"});
    TRY(reporter_.checkCommaInNumber(start));
    NumberToken number;
    TRY(lexer_.readNumber(number));
    name = number.text;
    return true;
  }

  COLD bool parseAnyContent(const Path& path, std::string_view name, const char* start) {
    const MessageRef any = path.message;
    const std::string_view url = name.substr(1, name.size() - 2);
    const MessageType* type =
        url.starts_with('/') ? nullptr : any.type().schema->findMessageByUrl(url);
    if (type == nullptr) {
      return reporter_.reportUnknownType(path, url, start) && skipValue(path, name, path.depth);
    }
    TRY(assignOnce(path, getTypeUrlField(any), start) &&
        assignOnce(path, getPayloadField(any), start));
    lexer_.accept(':');
    const MessageRef content = MessageRef::create(context_.arena, *type);
    packer_.open();
    TRY(parseBlock({path, nullptr, content}, name));
    return packer_.close(any, url, content) || source_.setErrorLocation(start);
  }

  COLD bool skipField(const Path& path, uint32_t depth) {
    std::string name;
    TRY(readOtherName(lexer_.readIdentifier(), name) && skipValue(path, name, depth));
    skipSeparator();
    return true;
  }

  // Skips the value of a field that is not in the schema.
  COLD bool skipValue(const Path& path, std::string_view name, uint32_t depth) {
    const bool hasColon = lexer_.accept(':');
    const auto skipOne = [&] {
      if (hasColon && lexer_.peek() != '{' && lexer_.peek() != '<') return skipScalar(lexer_);
      return parseBraces(path, name, depth + 1, [&] { return skipField(path, depth + 1); });
    };
    return lexer_.peek() == '[' ? parseList(skipOne) : skipOne();
  }

  COLD bool failUnopened(const Path& path, std::string_view name) {
    const char* const position = lexer_.position();
    if (lexer_.accept('.')) {
      reporter_.fail(position, {"messages nest by braces, not dots: ", sanitizeText(name), " { ",
                                sanitizeText(lexer_.readIdentifier()), " … }"});
    } else if (reporter_.checkShapeForm(path.message.type(), position, &Field::textName)) {
      lexer_.failExpected({"{ to open the message ", sanitizeText(name)});
    }
    return reporter_.setErrorPath(path);
  }

  Context& context_;
  Source& source_;
  Lexer lexer_;
  Reporter reporter_;
  bool mergesDuplicates_;
  AnyPacker packer_{context_};
  std::vector<Assignment> assignments_;
  // The value of the open map entry was ignored, so the entry must be removed.
  bool dropsEntry_ = false;
};

}  // namespace

MessageRef parseText(Context& context, const MessageType& type, std::string_view text,
                     ParseOptions options) {
  Source source(context, text);
  const MessageRef message = MessageRef::create(context.arena, type);
  if (!options.mergesDuplicates) options.mergesDuplicates = isReadWithMerge(type);
  const bool parsed = source.checkEncoding() &&
                      Parser(context, source, options).parseRoot(message) &&
                      (options.allowsPartial || checkRequired(context, message) ||
                       source.setErrorLocation(source.end()));
  return parsed ? message : MessageRef();
}

COLD bool checkTextSyntax(Context& context, Source& source) {
  const MessageType emptyType{};
  return source.checkEncoding() &&
         Parser(context, source, {}).skipRoot(MessageRef::create(context.arena, emptyType));
}

bool isReadWithMerge(const MessageType& type) {
  // The readers are config_util.py and label_map_util.py of the Object Detection API, and
  // tf.train.get_checkpoint_state.
  return type.fullName.starts_with("object_detection.protos.") ||
         type.fullName == "tensorflow.CheckpointState";
}

}  // namespace tensorproto
