#include "json/value_reader.h"

#include "base/numbers.h"
#include "base/utf8.h"
#include "json/number.h"

namespace tensorproto {

JsonValueReader::JsonValueReader(Context& context, std::string_view text)
    : context_(context),
      source_(context, text),
      lexer_(source_),
      scalars_(context, source_, lexer_),
      reporter_(context, source_, {}, kInvalidJson),
      containers_(context.limits, lexer_, scalars_, reporter_) {}

bool JsonValueReader::readString(std::string_view name, std::string_view& value) {
  if (peek() != '"') return lexer_.failExpected({"a string for ", name});
  return lexer_.readString(value) && copyKey(value);
}

bool JsonValueReader::copyKey(std::string_view& key) {
  if (!getUtf16Length(key)) {
    return fail(position(), kInvalidUtf8, {"\"", sanitizeText(key), "\" is not valid UTF-8"});
  }
  key = context_.arena.copy(key);
  return true;
}

bool JsonValueReader::readNumber(std::string_view name, std::string_view& token) {
  if (!lexer_.atNumber()) return lexer_.failExpected({"a number for ", name});
  token = lexer_.readNumber();
  return isJsonNumber(token) ||
         fail(token.data(), kInvalidJson, {sanitizeText(token), " is not a number in JSON"});
}

bool JsonValueReader::readDouble(std::string_view name, double& value) {
  std::string_view token;
  TRY(readNumber(name, token));
  value = parseDouble(token);
  return true;
}

bool JsonValueReader::readSize(std::string_view name, uint64_t& value) {
  std::string_view token;
  TRY(readNumber(name, token));
  const Magnitude magnitude = parseMagnitude(token);
  value = magnitude.value;
  if (token[0] != '-' && magnitude.isInteger && !magnitude.overflows && value <= kMaxSafeInteger) {
    return true;
  }
  return fail(token.data(), kInvalidValue,
              {name, ": expected an integer from 0 to 2^53 - 1, got ", sanitizeText(token)});
}

bool JsonValueReader::checkEnd() {
  return lexer_.atEnd() || lexer_.failExpected({"the end of the input"});
}

bool JsonValueReader::fail(const char* at, ErrorCode code, Fragments reason) {
  return source_.fail(at, code, reason);
}

}  // namespace tensorproto
