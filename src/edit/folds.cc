#include "edit/folds.h"

#include <algorithm>

namespace tensorproto::edit {
namespace {

// A fold ends with the first element that reaches this size.
constexpr ptrdiff_t kFoldBytes = 16 << 10;
// Elements that are smaller in total stay in the text.
constexpr ptrdiff_t kMinFoldedRunBytes = 4 << 10;
// Matches every key. It is for an element that has both a key and a name.
constexpr uint32_t kAnyKeyHash = 1;

class FoldPlanner {
 public:
  FoldPlanner(Context& context, Source& source, const FoldTable& existing)
      : context_(context), source_(source), existing_(existing) {}

  FoldPlan createPlan() {
    planBody(source_.text());
    return std::move(plan_);
  }

 private:
  // The elements that have been collected for the next fold.
  struct Run {
    const char* begin = nullptr;
    const char* end = nullptr;
    std::vector<uint32_t> keyHashes = {};
    bool continuesFold = false;
  };

  void planBody(std::string_view body) {
    MemberReader reader(context_.arena, source_, body);
    Member previous;
    Member current;
    Member next;
    Run run;
    for (bool hasNext = reader.read(next); hasNext; previous = current) {
      current = next;
      hasNext = reader.read(next);
      const bool isInterior =
          hasNext && isSameField(previous, current) && isSameField(next, current);
      const bool followsFold = !existing_.find(current.begin(), current.begin()).empty();
      if (followsFold || run.end - run.begin >= kFoldBytes) closeRun(run, true);
      // A large block is folded inside if possible, so that editing it stays cheap.
      const bool isLarge = isBlock(current.value) && std::ssize(current.value) > 4 * kFoldBytes;
      bool hasInnerFolds = !existing_.find(current.value.data(), &current.value.back()).empty();
      if (isLarge || hasInnerFolds) {
        closeRun(run, false);
        const size_t closedCount = plan_.ranges.size();
        planBody(getBody(current.value));
        hasInnerFolds |= plan_.ranges.size() != closedCount;
      }
      if (!isInterior || hasInnerFolds) {
        closeRun(run, false);
        continue;
      }
      if (run.keyHashes.empty()) run.begin = current.begin();
      run.end = current.next;
      run.keyHashes.push_back(hashElementKey(current.value));
    }
  }

  static bool isSameField(const Member& a, const Member& b) {
    return a.name == b.name && !isList(a.value) && !isList(b.value);
  }

  void closeRun(Run& run, bool isBesideFold) {
    const bool isWorthFolding =
        isBesideFold || run.continuesFold || run.end - run.begin >= kMinFoldedRunBytes;
    if (!run.keyHashes.empty() && isWorthFolding) {
      plan_.ranges.push_back(run.begin - source_.begin());
      plan_.ranges.push_back(run.end - source_.begin());
      plan_.ranges.push_back(run.keyHashes.size());
      for (const uint32_t hash : run.keyHashes) plan_.keyHashes.push_back(hash);
    }
    run = {.continuesFold = isBesideFold};
  }

  uint32_t hashElementKey(std::string_view value) {
    const std::string_view key = findElementKey(context_, source_, value, true);
    const std::string_view name = findElementKey(context_, source_, value, false);
    if (!key.empty() && !name.empty()) return kAnyKeyHash;
    const std::string_view found = key.empty() ? name : key;
    return hashText(isString(found) ? decodeString(source_, found) : "");
  }

  Context& context_;
  Source& source_;
  const FoldTable& existing_;
  FoldPlan plan_;
};

}  // namespace

std::span<Fold> FoldTable::find(const char* first, const char* last) const {
  const auto findBound = [this](const char* position) {
    return std::ranges::lower_bound(folds_, static_cast<uint32_t>(position - text_), {},
                                    &Fold::offset);
  };
  return {findBound(first), findBound(last + 1)};
}

bool FoldTable::requireAll(std::span<Fold> folds) {
  for (Fold& fold : folds) fold.isRequired = 1;
  return folds.empty();
}

bool FoldTable::requireNeighbors(const Member& member) const {
  const std::span before = find(member.begin(), member.begin());
  const std::span after = find(member.next, member.next);
  if (!before.empty()) before.back().isRequired = 1;
  if (!after.empty()) after.front().isRequired = 1;
  return before.empty() && after.empty();
}

bool FoldTable::requireKey(std::span<Fold> folds, std::string_view key) {
  if (folds.empty()) return true;
  const uint32_t size = context_.input->size();
  uint8_t* const bytes = context_.arena.allocate(size);
  context_.input->read({.position = 0, .size = size}, bytes);
  const auto* hashes = reinterpret_cast<const uint32_t*>(bytes);
  const uint32_t keyHash = hashText(key);
  bool isAbsent = true;
  for (Fold& fold : folds_.first(&folds.back() - folds_.data() + 1)) {
    const std::span foldHashes(hashes, fold.elementCount);
    hashes += fold.elementCount;
    if (&fold < folds.data()) continue;
    for (const uint32_t hash : foldHashes) {
      if (hash != keyHash && hash != kAnyKeyHash) continue;
      fold.isRequired = 1;
      isAbsent = false;
    }
  }
  return isAbsent;
}

bool FoldTable::applySplices(const std::vector<Splice>& splices) const {
  bool areUntouched = true;
  for (const Splice& splice : splices) areUntouched &= requireAll(find(splice.begin, splice.end));
  TRY(areUntouched);
  auto splice = splices.begin();
  uint32_t shift = 0;
  for (Fold& fold : folds_) {
    for (; splice != splices.end() && splice->end < text_ + fold.offset; ++splice) {
      shift += splice->replacement.size() - (splice->end - splice->begin);
    }
    fold.offset += shift;
  }
  return true;
}

FoldPlan planFolds(Context& context, Source& source, const FoldTable& existing) {
  return FoldPlanner(context, source, existing).createPlan();
}

std::string_view findElementKey(Context& context, Source& source, std::string_view block,
                                bool isEntry) {
  if (!isBlock(block)) return {};
  std::string_view key;
  MemberReader reader(context.arena, source, getBody(block));
  for (Member member; reader.read(member);) {
    if (member.name == (isEntry ? "key" : "name")) {
      key = isBlock(member.value) || isList(member.value) ? key : member.value;
    } else if (!isEntry && key.empty() && member.name == "signature") {
      // A FunctionDef has its name in its signature.
      key = findElementKey(context, source, member.value, false);
    }
  }
  return key;
}

}  // namespace tensorproto::edit
