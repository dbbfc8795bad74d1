#pragma once

#include <string_view>

#include "base/buffer.h"
#include "syntax/source.h"

// Lays out text format token by token. It needs no schema, and keeps every comment.
namespace tensorproto::edit {

struct TextStyle {
  // The indentation of the line on which the output starts.
  std::string_view indentation = {};
  std::string_view indentationUnit = "  ";
  std::string_view lineEnding = "\n";
  // Writes blocks on one line, unless they have comments.
  bool isInline = false;
  // If it is nonzero, each string is rewritten with this quote, and with its UTF-8 unescaped.
  char quote = '\0';
};

// Checks the syntax of a complete text, and appends it in the canonical layout.
bool formatText(Context& context, Source& source, Buffer& out);

// Appends one member, or one value, whose syntax has been checked. No line ending follows it.
void formatMember(Context& context, std::string_view member, const TextStyle& style, Buffer& out);
void formatValue(Context& context, std::string_view value, const TextStyle& style, Buffer& out);

}  // namespace tensorproto::edit
