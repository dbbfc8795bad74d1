#pragma once

#include <cstdint>

// Structs that JavaScript reads or writes in place. constants/message.cc exports their offsets.
namespace tensorproto::bindings {

struct ExportedString {
  uint32_t utf16Length;
  // The index at which JavaScript must keep the string, or -1. See CachedString.
  int32_t cacheIndex;
};

// The strings of a call, for JavaScript to decode at once.
struct ExportedStrings {
  uint32_t count;
  // The concatenated UTF-8 text.
  uint8_t* text;
  uint32_t textSize;
  ExportedString* strings;
};

// A slot whose string JavaScript has not encoded yet. The slots form a list in reverse order.
struct PendingString {
  PendingString* previous;
  uint32_t utf16Length;
};

}  // namespace tensorproto::bindings
