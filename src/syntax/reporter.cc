#include "syntax/reporter.h"

#include "base/characters.h"
#include "base/utf8.h"

namespace tensorproto {

bool Reporter::reportUnknownField(const Path& path, std::string_view name, const char* position,
                                  Spelling spelling) {
  if (recordIgnored(path, name, position)) return true;
  if (spelling == &Field::textName && isDigit(name[0])) {
    source_.fail(position, kUnknownField,
                 {"expected a field name, but found ", sanitizeText(name),
                  "; a field that is known only by number cannot be read from text"});
    return setErrorPath(path);
  }
  source_.fail(position, kUnknownField, {explainUnknownField(source_, path, name, spelling)});
  return setErrorPath(path, sanitizeText(name));
}

bool Reporter::reportUnknownEnumValue(const Path& path, const Field& field, std::string_view name,
                                      const char* position) {
  if (recordIgnored(path, field.name, position)) return true;
  source_.fail(position, kUnknownField, {explainUnknownEnumValue(*field.enumeration, name)});
  return setErrorPath(path, field.name);
}

bool Reporter::reportUnknownType(const Path& path, std::string_view url, const char* position) {
  const std::string name = concat({"[", sanitizeText(url, 200), "]"});
  if (recordIgnored(path, name, position)) return true;
  source_.fail(position, kUnknownType,
               {url.contains('/')
                    ? concat({"the schema has no type for ", name})
                    : explainMissingTypeUrl(*path.message.type().schema, url, &Field::jsonName)});
  return setErrorPath(path);
}

bool Reporter::recordIgnored(const Path& path, std::string_view name, const char* position) {
  if (options_.ignored == nullptr) return false;
  options_.ignored->push_back(
      {.path = path.text(sanitizeText(name, 256)), .location = source_.getLocation(position)});
  return true;
}

bool Reporter::fail(const char* position, Fragments reason) {
  return source_.fail(position, syntaxError_, reason);
}

bool Reporter::failTooDeep(const char* position) {
  context_.failTooDeep();
  return source_.setErrorLocation(position);
}

bool Reporter::failUnclosed(std::string_view name, const char* opening, const char* position) {
  if (position == source_.end()) {
    // The location is just after the last token.
    while (static_cast<uint8_t>(position[-1]) <= ' ') --position;
  }
  // In ASCII, a closing bracket is its opening bracket plus 2.
  const char closer = static_cast<char>(*opening + 2);
  return fail(position, {sanitizeText(name), ", opened on line ", source_.getLocation(opening).line,
                         ", is not closed; add ", std::string_view(&closer, 1)});
}

bool Reporter::failSetTwice(std::string_view previous, const char* previousPosition,
                            std::string_view name, const char* position) {
  return fail(position,
              {previous, " is already set on line ", source_.getLocation(previousPosition).line,
               previous == name ? "" : concat({", and is in the same oneof as ", name})});
}

bool Reporter::checkCommaInNumber(const char* position) {
  if (position - source_.begin() < 2 || !isDigit(position[0]) || position[-1] != ',' ||
      !isDigit(position[-2]))
    return true;
  return fail(position - 1, {"a comma ends the value; write a decimal point (0.5), no thousands "
                             "separator (1000), or a list in brackets ([1, 2])"});
}

bool Reporter::checkShapeForm(const MessageType& type, const char* position, Spelling spelling) {
  const std::string reason = explainShapeAsList(type, {position, source_.end()}, spelling);
  return reason.empty() || fail(position, {reason});
}

bool Reporter::setErrorPath(const Path& path, std::string_view leaf) {
  context_.error.path = path.text(leaf);
  return false;
}

}  // namespace tensorproto
