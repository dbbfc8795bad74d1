#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "message/message.h"

namespace tensorproto {

// The location of a message traversal: a linked list on the stack, formatted only for an error.
struct Path {
  static constexpr uint32_t kLast = UINT32_MAX;

  Path() = default;
  // Descends from `outer` into `inner` through `outerField`. For a repeated field, `element` is the
  // element index; a parser is always at the last element.
  Path(const Path& outer, const Field* outerField, MessageRef inner, uint32_t element = kLast)
      : parent(&outer), field(outerField), message(inner), index(element), depth(outer.depth + 1) {}
  explicit Path(MessageRef root) : message(root) {}

  // Returns a path such as `node[3].attr["T"].type`. `leaf` is the optional last field name.
  [[nodiscard]] std::string text(std::string_view leaf = {}) const;

  const Path* parent = nullptr;
  // Null for the root, and for the payload of an Any.
  const Field* field = nullptr;
  MessageRef message;
  uint32_t index = kLast;
  uint32_t depth = 0;
  // In text or JSON, the brace that opened the message.
  const char* opening = nullptr;
};

}  // namespace tensorproto
