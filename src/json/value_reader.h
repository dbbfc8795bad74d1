#pragma once

#include <cstdint>
#include <string_view>

#include "json/containers.h"

namespace tensorproto {

// Reads JSON that has no protobuf schema, one value at a time. `name` identifies a value in errors.
class JsonValueReader {
 public:
  // `text` must be followed by kPadding zeros.
  JsonValueReader(Context& context, std::string_view text);

  [[nodiscard]] JsonLexer& lexer() { return lexer_; }
  [[nodiscard]] const char* position() const { return lexer_.position(); }
  [[nodiscard]] char peek() const { return lexer_.peek(); }

  // Calls `readMember(key)` at each value of an object. `key` is valid until a string is read.
  bool readObject(std::string_view name, auto readMember) {
    JsonContainers::Container object{.name = name};
    TRY(containers_.enter(object, '{'));
    while (!object.isClosed) TRY(readMember(object.key) && containers_.next(object));
    return true;
  }

  // Calls `readElement()` at each value of a list.
  bool readList(std::string_view name, auto readElement) {
    JsonContainers::Container list{.name = name};
    TRY(containers_.enter(list, '['));
    while (!list.isClosed) TRY(readElement() && containers_.next(list));
    return true;
  }

  // `value` is valid UTF-8, and is allocated in the arena.
  bool readString(std::string_view name, std::string_view& value);
  // Copies the key of the current member to the arena.
  bool copyKey(std::string_view& key);
  // Reads a number token, and validates its syntax.
  bool readNumber(std::string_view name, std::string_view& token);
  bool readDouble(std::string_view name, double& value);
  // Reads an integer from 0 to kMaxSafeInteger.
  bool readSize(std::string_view name, uint64_t& value);
  bool skipValue(std::string_view name) { return containers_.skipValue(name, 0); }
  bool checkEnd();

  // Each records an error with the line and column of `at`, and returns false.
  COLD bool fail(const char* at, ErrorCode code, Fragments reason);
  COLD bool setErrorLocation(const char* at) { return source_.setErrorLocation(at); }

 private:
  Context& context_;
  Source source_;
  JsonLexer lexer_;
  JsonScalars scalars_;
  Reporter reporter_;
  JsonContainers containers_;
};

}  // namespace tensorproto
