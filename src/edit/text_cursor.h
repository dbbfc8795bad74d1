#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "edit/folds.h"
#include "edit/members.h"
#include "edit/step.h"

// Follows a path through text format.
namespace tensorproto::edit {

// The root, or the braces of one message.
struct Block {
  std::string_view body;
  // Both are null for the root.
  const Block* parent;
  const Member* owner;
  std::span<const Member> members;
};

// One value of a field.
struct Element {
  const Block* block;
  const Member* member;
  // The member's value, or one element of its list.
  std::string_view value;
};

// What the text has for one step. Under Merge semantics, a message may consist of several blocks.
struct Match {
  Step step;
  std::vector<const Block*> blocks = {};
  // The members of the step's field, in all of `blocks`, and their elements.
  std::vector<Element> members = {};
  std::vector<Element> elements = {};
  // The members that setting the field must remove: other members of its oneof, and its own
  // members that those have cleared.
  std::vector<Element> rivals = {};
  // The elements that the subscript selects, or all of them. For a map, the entries with the key.
  std::vector<Element> selected = {};
  // The number of elements, including folded ones.
  uint64_t elementCount = 0;
  // Whether the step is, or without a schema resembles, the lookup of a map key.
  bool isEntry = false;
};

class TextCursor {
 public:
  // `type` is null if there is no schema.
  TextCursor(Context& context, Source& source, FoldTable& folds, const MessageType* type)
      : context_(context), source_(source), folds_(folds), type_(type) {}

  // Appends a match for each step. A map key has two: the entry, and then its value. The matches
  // after the first absent message have no blocks.
  bool follow(Segments path, Operation operation, std::vector<Match>& matches);

 private:
  bool enterImplicitAny(Match& match, const PathSegment& segment);
  bool bindMatch(Match& match, Operation operation, bool isLast);
  void collectMembers(Match& match);
  bool select(Match& match, Operation operation, bool isLast);
  bool selectByIndex(Match& match);
  bool selectByKey(Match& match);
  bool hasKey(const Match& match, std::string_view keySource);
  bool openChildren(const Match& match, Match& child);
  const Block* readBlock(std::string_view body, const Block* parent, const Member* owner);

  Context& context_;
  Source& source_;
  FoldTable& folds_;
  const MessageType* type_;
};

}  // namespace tensorproto::edit
