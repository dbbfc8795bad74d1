#include "edit/members.h"

namespace tensorproto::edit {
namespace {

// Reads a block or a scalar.
std::string_view readRawElement(Lexer& lexer) {
  if (lexer.peek() == '{' || lexer.peek() == '<') return lexer.readRawBlock();
  const char* const start = lexer.position();
  lexer.accept('-');
  std::string_view token = lexer.readRawToken();
  while (isString(token) && lexer.atString()) token = lexer.readRawToken();
  return {start, getEnd(token)};
}

std::string_view readRawValue(Lexer& lexer) {
  const char* const start = lexer.position();
  if (!lexer.accept('[')) return readRawElement(lexer);
  while (lexer.peek() != ']' && !lexer.atEnd()) readRawElement(lexer);
  return {start, getEnd(lexer.readRawToken())};
}

}  // namespace

bool MemberReader::read(Member& member) {
  if (lexer_.position() >= end_) return false;
  member.name = member.nameSource = lexer_.readRawToken();
  if (member.name == "[") {
    std::string name = "[";
    while (!name.ends_with(']') && !lexer_.atEnd()) {
      const std::string_view token = lexer_.readRawToken();
      name += token;
      member.nameSource = {member.begin(), getEnd(token)};
    }
    member.name = arena_.copy(name);
  }
  lexer_.accept(':');
  member.value = readRawValue(lexer_);
  const char* const separator = lexer_.position();
  member.end = lexer_.accept(',') || lexer_.accept(';') ? separator + 1 : getEnd(member.value);
  member.next = lexer_.position();
  return true;
}

std::vector<std::string_view> listValues(Source& source, std::string_view value) {
  if (!isList(value)) return {value};
  std::vector<std::string_view> values;
  for (Lexer lexer(source, value.data() + 1); lexer.position() < &value.back(); lexer.accept(',')) {
    values.push_back(readRawElement(lexer));
  }
  return values;
}

std::string decodeString(Source& source, std::string_view value) {
  Lexer lexer(source, value.data());
  std::string_view decoded;
  lexer.readString(decoded);
  return std::string(decoded);
}

}  // namespace tensorproto::edit
