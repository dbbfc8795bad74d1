#include "json/parse.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/sort.h"
#include "base/utf8.h"
#include "json/containers.h"
#include "json/string_forms.h"
#include "message/any.h"
#include "message/maps.h"
#include "message/required.h"
#include "schema/schema.h"

namespace tensorproto {
namespace {

using Container = JsonContainers::Container;

// Whether null is a value of the field, rather than its absence.
bool acceptsNull(const Field& field) {
  if (field.isRepeated) return false;
  if (field.message != nullptr) return field.message->wellKnown == WellKnown::kValue;
  return field.enumeration != nullptr && field.enumeration->isNull;
}

// Returns the field of google.protobuf.Value that holds the JSON that starts with `c`.
size_t getValueFieldIndex(char c) {
  const size_t index = std::string_view("n-\"t{[").find(c == 'f' ? 't' : c);
  return index == std::string_view::npos ? 1 : index;
}

class Parser {
 public:
  Parser(Context& context, Source& source, ParseOptions options)
      : context_(context),
        source_(source),
        lexer_(source),
        scalars_(context, source, lexer_),
        reporter_(context, source, options, kInvalidJson),
        containers_(context.limits, lexer_, scalars_, reporter_) {}

  bool parseRoot(MessageRef message) {
    const MessageType& type = message.type();
    if (type.wellKnown == WellKnown::kNone && isLetter(lexer_.peek())) {
      return reporter_.fail(
          lexer_.position(),
          {"expected { to start JSON, but found a name; the input may be text format"});
    }
    if (lexer_.atEnd()) {
      return reporter_.fail(source_.end(), {"the text is empty; an empty message is {} in JSON"});
    }
    Path path(message);
    TRY(parseMessage(path, getShortName(type.fullName)));
    if (!lexer_.atEnd()) return lexer_.failExpected({"the end of the input after the message"});
    return checkRequired(context_, message) || source_.setErrorLocation(source_.end());
  }

 private:
  // A key of an open object. If `field` is null, it is the key of the map entry `entry`.
  struct Key {
    const Field* field;
    MessageRef entry;
    const char* position;
  };

  bool parseMessage(Path& path, std::string_view name) {
    path.opening = lexer_.position();
    if (path.depth > context_.limits.maxDepth) return reporter_.failTooDeep(path.opening);
    if (path.message.type().wellKnown != WellKnown::kNone) return parseWellKnown(path, name);
    return parseMembers(path, name, nullptr);
  }

  // In an Any, `typeKey` is the member that has been read already.
  bool parseMembers(const Path& path, std::string_view name, const char* typeKey) {
    const size_t outerKeys = keys_.size();
    const MessageType& type = path.message.type();
    Container object{.name = name};
    if (!containers_.enter(object, '{')) [[unlikely]] {
      reporter_.checkShapeForm(type, object.opening, &Field::jsonName);
      return reporter_.setErrorPath(path);
    }
    while (!object.isClosed) {
      const Field* field = type.byJsonName.get(object.key);
      TRY(field != nullptr && type.wellKnown == WellKnown::kNone
              ? parseMember(path, *field, object.keyPosition)
              : parseOtherMember(path, object, typeKey));
      TRY(containers_.next(object) || reporter_.setErrorPath(path));
    }
    keys_.erase(keys_.begin() + static_cast<ptrdiff_t>(outerKeys), keys_.end());
    return true;
  }

  bool parseMember(const Path& path, const Field& field, const char* keyPosition) {
    if (lexer_.peek() == 'n' && !acceptsNull(field) && lexer_.acceptNull()) return true;
    const Field* previous = path.message.has(field) ? &field : nullptr;
    if (field.oneof != nullptr) previous = path.message.findActiveMember(*field.oneof);
    if (previous != nullptr) {
      return reporter_.failSetTwice(path, *previous, keys_, field, keyPosition, &Field::jsonName);
    }
    keys_.push_back({.field = &field, .entry = {}, .position = keyPosition});
    return parseField(path, field, field.jsonName);
  }

  bool parseField(const Path& path, const Field& field, std::string_view name) {
    if (!field.isRepeated) return parseValue(path, field, name);
    path.message.set(field, {.slice = Slice(Bytes())});
    const size_t outerKeys = keys_.size();
    Container open{.name = name};
    TRY(containers_.enter(open, field.isMap ? '{' : '[') ||
        reporter_.setErrorPath(path, field.name));
    while (!open.isClosed) {
      TRY(field.isMap ? parseEntry(path, field, open) : parseValue(path, field, name));
      TRY(containers_.next(open) || reporter_.setErrorPath(path, field.name));
    }
    TRY(keys_.size() - outerKeys < 2 || checkDistinct(std::span(keys_).subspan(outerKeys)) ||
        reporter_.setErrorPath(path, field.name));
    keys_.erase(keys_.begin() + static_cast<ptrdiff_t>(outerKeys), keys_.end());
    return true;
  }

  [[gnu::noinline]] bool parseValue(const Path& path, const Field& field, std::string_view name) {
    if (field.message != nullptr) {
      Path inner(path, &field, path.message.addChild(context_.arena, field));
      return parseMessage(inner, name);
    }
    const char* const start = lexer_.position();
    Value value{};
    std::string_view unknownEnum;
    TRY(scalars_.parse(field, name, value, unknownEnum) ||
        reporter_.setErrorPath(path, field.name));
    if (!unknownEnum.empty())
      return reporter_.reportUnknownEnumValue(path, field, unknownEnum, start);
    path.message.add(context_.arena, field, value);
    return true;
  }

  bool parseEntry(const Path& path, const Field& map, const Container& object) {
    const MessageType& type = *map.message;
    const MessageRef entry = MessageRef::create(context_.arena, type);
    Value key{};
    TRY(scalars_.parseKey(type.key(), object.key, object.keyPosition, key) ||
        reporter_.setErrorPath(path, map.name));
    entry.set(type.key(), key);
    keys_.push_back({.field = nullptr, .entry = entry, .position = object.keyPosition});
    Path inner(path, &map, entry);
    inner.opening = object.opening;
    if (inner.depth > context_.limits.maxDepth) return reporter_.failTooDeep(object.keyPosition);
    TRY(parseValue(inner, type.value(), object.name));
    // If the value was ignored, the entry is omitted.
    if (entry.has(type.value())) path.message.add(context_.arena, map, entry.asValue());
    return true;
  }

  // Each key of a small map is compared with all before it, and of a large one with its neighbor.
  bool checkDistinct(std::span<Key> keys) {
    constexpr size_t kMaxQuadraticSize = 12;
    const bool isSmall = keys.size() <= kMaxQuadraticSize;
    if (!isSmall)
      sortBy<[](const Key& a, const Key& b) { return compareKeys(a.entry, b.entry); }>(keys);
    for (size_t i = 1; i < keys.size(); ++i) {
      for (size_t j = isSmall ? 0 : i - 1; j < i; ++j) {
        if (compareKeys(keys[i].entry, keys[j].entry) != 0) continue;
        const auto [first, second] = std::minmax(keys[i].position, keys[j].position);
        return reporter_.failSetTwice("the key", first, "the key", second);
      }
    }
    return true;
  }

  COLD bool parseWellKnown(Path& path, std::string_view name) {
    const MessageType& type = path.message.type();
    if (type.isAny) return parseAny(path, name);
    if (type.wellKnown == WellKnown::kWrapper) return parseField(path, type.fields[0], name);
    if (type.wellKnown == WellKnown::kValue) {
      return parseValue(path, type.fields[getValueFieldIndex(lexer_.peek())], name);
    }
    std::string_view text;
    TRY((lexer_.peek() == '"' ? lexer_.readString(text)
                              : lexer_.failExpected({describeStringForm(type)})) ||
        reporter_.setErrorPath(path));
    if (parseStringForm(context_, text, path.message)) return true;
    reporter_.fail(path.opening, {name, " takes ", describeStringForm(type)});
    return reporter_.setErrorPath(path);
  }

  COLD bool parseAny(const Path& path, std::string_view name) {
    const MessageRef any = path.message;
    Container object{.name = name};
    TRY(findTypeKey(path, object) || reporter_.setErrorPath(path));
    if (object.isClosed) return true;
    const char* const urlPosition = lexer_.position();
    Value url{};
    std::string_view unused;
    TRY(scalars_.parse(getTypeUrlField(any), "@type", url, unused) || reporter_.setErrorPath(path));
    lexer_.moveTo(object.opening);
    const MessageType* type = any.type().schema->findMessageByUrl(url.slice.text());
    if (type == nullptr) {
      return reporter_.reportUnknownType(path, url.slice.text(), urlPosition) &&
             containers_.skipValue(name, path.depth);
    }
    Path inner(path, nullptr, MessageRef::create(context_.arena, *type));
    if (inner.depth > context_.limits.maxDepth) return reporter_.failTooDeep(object.opening);
    packer_.open();
    TRY(parseMembers(inner, name, object.keyPosition));
    return packer_.close(any, url.slice.text(), inner.message) ||
           source_.setErrorLocation(urlPosition);
  }

  // "@type" may be any member of an Any, and is required unless the Any is empty.
  bool findTypeKey(const Path& path, Container& object) {
    TRY(containers_.enter(object, '{'));
    if (object.isClosed) return true;
    const char* const firstKeyPosition = object.keyPosition;
    while (object.key != "@type") {
      TRY(containers_.skipValue(object.name, path.depth) && containers_.next(object));
      if (!object.isClosed) continue;
      lexer_.moveTo(firstKeyPosition);
      TRY(lexer_.readString(object.key));
      const Schema& schema = *path.message.type().schema;
      return reporter_.fail(object.opening,
                            {explainMissingTypeUrl(schema, object.key, &Field::jsonName)});
    }
    return true;
  }

  // Parses the "@type" of an Any, the "value" of a well-known type in an Any, or an unknown field.
  COLD bool parseOtherMember(const Path& path, const Container& object, const char* typeKey) {
    if (typeKey != nullptr && object.key == "@type") {
      if (object.keyPosition == typeKey) return scalars_.skip();
      return reporter_.failSetTwice("@type", typeKey, "@type", object.keyPosition);
    }
    if (path.message.type().wellKnown != WellKnown::kNone && object.key == "value") {
      if (!keys_.empty() && keys_.back().entry.asValue().slots == path.message.asValue().slots) {
        return reporter_.failSetTwice("value", keys_.back().position, "value", object.keyPosition);
      }
      keys_.push_back({.field = nullptr, .entry = path.message, .position = object.keyPosition});
      Path content = path;
      return parseMessage(content, "value");
    }
    const std::string name = sanitizeText(object.key);
    TRY(reporter_.reportUnknownField(path, object.key, object.keyPosition, &Field::jsonName));
    return containers_.skipValue(name, path.depth) || reporter_.setErrorPath(path, name);
  }

  Context& context_;
  Source& source_;
  JsonLexer lexer_;
  JsonScalars scalars_;
  Reporter reporter_;
  JsonContainers containers_;
  AnyPacker packer_{context_};
  std::vector<Key> keys_;
};

}  // namespace

bool checkJsonSyntax(Context& context, Source& source) {
  JsonLexer lexer(source);
  JsonScalars scalars(context, source, lexer);
  Reporter reporter(context, source, {}, kInvalidJson);
  JsonContainers containers(context.limits, lexer, scalars, reporter);
  do {
    TRY(containers.skipValue("the JSON value", 0));
  } while (lexer.peek() == '{');
  return lexer.atEnd() || lexer.failExpected({"the end of the input"});
}

MessageRef parseJson(Context& context, const MessageType& type, std::string_view text,
                     ParseOptions options) {
  Source source(context, text);
  const MessageRef message = MessageRef::create(context.arena, type);
  const bool parsed = source.checkEncoding() && Parser(context, source, options).parseRoot(message);
  return parsed ? message : MessageRef();
}

}  // namespace tensorproto
