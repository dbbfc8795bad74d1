#include "message/message.h"

#include <climits>

#include "bindings/constants/printer.h"
#include "bindings/strings.h"

namespace tensorproto::constants {
namespace {

const Section kFlatForm([] {
  printNumber("IN_INPUT", static_cast<int32_t>(Slice::kInInput));
  printWords("SLOT_WORDS", sizeof(Value));
  printNumber("PRESENCE_BITS_PER_SLOT", sizeof(Value) * CHAR_BIT);

  // A map entry has slots for its key, its value and its unknown fields.
  constexpr size_t kHeaderBytes = MessageType::getHeaderSize(2) * sizeof(Value);
  printWords("MAP_ENTRY_KEY", kHeaderBytes);
  printWords("MAP_ENTRY_VALUE", kHeaderBytes + sizeof(Value));
  printWords("MAP_ENTRY_UNKNOWN", kHeaderBytes + (2 * sizeof(Value)));
  printWords("MAP_ENTRY_WORDS", kHeaderBytes + (3 * sizeof(Value)));
});

const Section kStrings([] {
  using bindings::ExportedString;
  using bindings::ExportedStrings;
  using bindings::PendingString;
  printWords("EXPORTED_STRINGS_COUNT", offsetof(ExportedStrings, count));
  printWords("EXPORTED_STRINGS_TEXT", offsetof(ExportedStrings, text));
  printWords("EXPORTED_STRINGS_TEXT_SIZE", offsetof(ExportedStrings, textSize));
  printWords("EXPORTED_STRINGS_STRINGS", offsetof(ExportedStrings, strings));
  printWords("EXPORTED_STRING_WORDS", sizeof(ExportedString));
  printWords("EXPORTED_STRING_LENGTH", offsetof(ExportedString, utf16Length));
  printWords("EXPORTED_STRING_CACHE_INDEX", offsetof(ExportedString, cacheIndex));
  printNumber("CACHED_STRING_COUNT", CachedString::kCount);
  printWords("PENDING_STRING_PREVIOUS", offsetof(PendingString, previous));
  printWords("PENDING_STRING_LENGTH", offsetof(PendingString, utf16Length));
});

}  // namespace
}  // namespace tensorproto::constants
