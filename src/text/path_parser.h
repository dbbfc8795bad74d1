#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "message/message.h"

// Parses field paths such as `node[3].attr["T"].type`. Paths use the tokens of text format, so keys
// have its escapes and range checks.
namespace tensorproto {

// A field name and its optional subscript. Its strings are allocated in the context's arena.
struct PathSegment {
  // An identifier, or a bracketed extension name or type URL.
  std::string_view name;
  // The source text between the brackets. Its meaning depends on the field.
  std::string_view subscript = {};
  // The value of a subscript that is a string.
  std::optional<std::string_view> quotedSubscript = {};
  // The path up to and including this segment.
  std::string_view text = {};

  [[nodiscard]] bool hasSubscript() const { return !subscript.empty(); }
};

// Appends at least one segment.
bool parsePath(Context& context, std::string_view text, std::vector<PathSegment>& segments);

// Returns the field of `type` that `segment` names, or fails with the nearest name.
const Field* findPathField(Context& context, const MessageType& type, const PathSegment& segment);

// These two require that `segment` has a subscript. `keyField` is the key of a map entry.
bool parsePathIndex(Context& context, const PathSegment& segment, uint64_t& index);
bool parsePathKey(Context& context, const PathSegment& segment, const Field& keyField, Value& key);

}  // namespace tensorproto
