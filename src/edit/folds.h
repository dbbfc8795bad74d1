#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "edit/members.h"
#include "edit/splices.h"

// Lets an edit of a large text read only the part that it changes. The caller cuts ranges of list
// elements out of the text, and keeps them. What remains is valid text, and describes each range by
// a Fold. An operation that needs a range marks its Fold and fails, and the caller restores the
// range and retries.
namespace tensorproto::edit {

// Consecutive members that have the same name, and one element each. The members before and after
// a sequence of folds have that name too, and are not folded.
struct Fold {
  // The start of the member that follows the range.
  uint32_t offset;
  uint32_t elementCount;
  uint32_t isRequired;
};

struct FoldPlan {
  // The start, the end and the element count of each range to fold, in ascending order.
  std::vector<uint32_t> ranges;
  // For each element of those ranges, the hash of its map key or name.
  std::vector<uint32_t> keyHashes;
};

class FoldTable {
 public:
  // `folds` are in ascending order. The context's input has the key hashes of their elements.
  FoldTable(Context& context, const char* text, std::span<Fold> folds)
      : context_(context), text_(text), folds_(folds) {}

  // Returns the folds from `first` to `last`, inclusive.
  [[nodiscard]] std::span<Fold> find(const char* first, const char* last) const;

  // Each of these returns true if no fold is needed. Otherwise it marks the folds.
  static bool requireAll(std::span<Fold> folds);
  // Requires the folds that are adjacent to `member`, since its layout depends on its neighbors.
  [[nodiscard]] bool requireNeighbors(const Member& member) const;
  // Requires those of `folds` that may have an element with the string key or name `key`.
  bool requireKey(std::span<Fold> folds, std::string_view key);

  // Updates the offsets for `splices`, or requires the folds that they touch.
  [[nodiscard]] bool applySplices(const std::vector<Splice>& splices) const;

 private:
  Context& context_;
  const char* text_;
  std::span<Fold> folds_;
};

// Chooses the ranges of `source` to fold, in addition to `existing`.
FoldPlan planFolds(Context& context, Source& source, const FoldTable& existing);

// Returns the source of the scalar that identifies the element `block`: its map key if `isEntry`,
// and otherwise its name. It is empty if the element has none.
std::string_view findElementKey(Context& context, Source& source, std::string_view block,
                                bool isEntry);

}  // namespace tensorproto::edit
