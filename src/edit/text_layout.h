#pragma once

#include <span>
#include <string>
#include <string_view>

#include "edit/format.h"
#include "edit/splices.h"
#include "edit/text_cursor.h"

namespace tensorproto::edit {

// Adds, replaces and removes members and list elements, in the style of their neighbors. Its
// string arguments are valid text format in any layout.
class TextLayout {
 public:
  // If `isVerbatim`, string literals keep their spelling.
  TextLayout(Context& context, Source& source, Splicer& splicer, bool isVerbatim)
      : context_(context), source_(source), splicer_(splicer), isVerbatim_(isVerbatim) {}

  void replaceValue(const Element& element, std::string_view value);
  void replaceMember(const Element& element, std::string_view member);

  // Adds `members` after the member `anchor` of `block`. It is null only if `block` is empty.
  void insertMembers(const Block& block, const Member* anchor,
                     std::span<const std::string> members);
  // Adds `values` at the end of the list that is the value of `list.member`.
  void appendToList(const Element& list, std::span<const std::string> values);

  void removeMember(const Member& member) { splicer_.remove({member.begin(), member.end}); }
  // `elements` are in document order. A member without remaining elements is removed.
  void removeElements(std::span<const Element> elements);

 private:
  using Format = void (*)(Context&, std::string_view, const TextStyle&, Buffer&);

  // `position` is on the line where the output will start. `neighbor` decides the quotes.
  TextStyle createStyle(const Block& block, const char* position, std::string_view neighbor);
  std::string_view findIndentationUnit(const Block& block) const;
  char findQuote(std::string_view text);
  bool isOnOwnLine(const Member& member) const;
  std::string formatAll(Format format, std::span<const std::string> items, const TextStyle& style,
                        std::string_view prefix, std::string_view separator,
                        std::string_view suffix = {});
  void fillEmptyBlock(const Block& block, std::span<const std::string> members);
  void removeFromList(const Member& list, std::span<const Element> elements);

  Context& context_;
  Source& source_;
  Splicer& splicer_;
  bool isVerbatim_;
};

}  // namespace tensorproto::edit
