#pragma once

#include <cstdint>
#include <string_view>

#include "json/quote.h"
#include "message/message.h"

// Reads the fields of a built-in message by number. An absent field has its default value.
namespace tensorproto::profile {

[[gnu::noinline]] inline bool hasField(MessageRef message, uint32_t number) {
  return message && message.has(*message.type().findByNumber(number));
}

[[gnu::noinline]] inline int64_t getInteger(MessageRef message, uint32_t number) {
  if (!hasField(message, number)) return 0;
  return static_cast<int64_t>(message.scalar(*message.type().findByNumber(number)));
}

[[gnu::noinline]] inline std::string_view getText(MessageRef message, uint32_t number) {
  return message ? message.slice(*message.type().findByNumber(number)).text() : "";
}

// A repeated message field, or the entries of a map.
class Children {
 public:
  [[gnu::noinline]] Children(MessageRef message, uint32_t number)
      : field_(*message.type().findByNumber(number)), list_(message.list(field_)) {}

  [[nodiscard]] uint32_t size() const { return list_.size(); }
  [[gnu::noinline]] MessageRef operator[](uint32_t index) const {
    return {*field_.message, list_[index].slots};
  }

 private:
  const Field& field_;
  List list_;
};

inline void appendArgumentKey(Buffer& out, std::string_view key) {
  appendJsonString(out, key);
  out.append(':');
}

[[gnu::noinline]] inline void appendTextArgument(Buffer& out, std::string_view key,
                                                 std::string_view value) {
  appendArgumentKey(out, key);
  appendJsonString(out, value);
  out.append(',');
}

}  // namespace tensorproto::profile
