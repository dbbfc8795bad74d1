#include "detect/text_scorer.h"

#include <algorithm>

#include "base/nearest.h"
#include "text/lexer.h"
#include "text/parse.h"

namespace tensorproto::detect {
namespace {

using Entry = Outline::Entry;
using Shape = Outline::Shape;

constexpr int kMinorConflictCost = 4;

// A long name is less likely to be shared by chance.
int weighName(std::string_view name) { return 8 + std::min<int>(name.size(), 16); }

bool isInteger(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  return word.starts_with("0x") || word.starts_with("0X") || std::ranges::all_of(word, isDigit);
}

bool isFloat(std::string_view word) {
  constexpr std::string_view kFirstCharacters = "0123456789-.iInN";
  return !word.empty() && kFirstCharacters.contains(word[0]);
}

bool isBool(std::string_view word, bool isJson) {
  if (word == "true" || word == "false") return true;
  return !isJson && (word == "True" || word == "False" ||
                     (word.size() == 1 && std::string_view("tf01").contains(word[0])));
}

bool matchesScalarKind(const Field& field, const Entry& entry, bool isJson) {
  const bool isString = entry.shape == Shape::kString;
  if (!field.isScalar()) return isString;
  if (isString && (!isJson || field.kind == Kind::kBool)) return false;
  if (field.kind == Kind::kBool) return isBool(entry.value, isJson);
  if (field.kind == Kind::kEnum) {
    return field.enumeration->byName.get(entry.value) != nullptr ||
           (!isString && isInteger(entry.value));
  }
  const bool takesFloat = isJson || field.kind == Kind::kFloat || field.kind == Kind::kDouble;
  return takesFloat ? isFloat(entry.value) : isInteger(entry.value);
}

// Scores an outline against one type.
class TextScoringPass {
 public:
  TextScoringPass(const Outline& outline, bool usesFuzzyNames)
      : entries_(outline.entries), isJson_(outline.isJson), usesFuzzyNames_(usesFuzzyNames) {
    score_.sampleSize = entries_.size() + outline.strayTokenCount;
    if (!outline.isWellFormed()) score_.addConflict(0, outline.strayTokenCount);
  }

  MatchScore run(const MessageType& type) {
    walkMembers({.type = type, .outer = nullptr, .depth = 0}, 0, entries_.size());
    return score_;
  }

 private:
  struct Scope {
    const MessageType& type;
    const Scope* outer;
    uint32_t depth;
  };

  void walkMembers(const Scope& scope, uint32_t first, uint32_t end) {
    SingularFields singulars;
    for (uint32_t i = first; i < end && !score_.isRejected(); i = entries_[i].end) {
      const Entry& entry = entries_[i];
      if (const Field* field = find(scope.type, entry.name)) {
        score_.addField(*field, scope.depth, weighName(entry.name));
        const bool isNull = isJson_ && entry.shape == Shape::kWord && entry.value == "null";
        if (isNull) continue;
        const bool isDuplicate =
            singulars.checkDuplicate(*field) && (isJson_ || !isReadWithMerge(scope.type));
        if (isDuplicate || !matchesLabel(*field, entry)) {
          score_.addConflict(kMinorConflictCost, 0);
        }
        walkValue(scope, *field, i);
      } else if (const Field* nearestField =
                     usesFuzzyNames_ ? findNearestField(scope, entry) : nullptr) {
        score_.addField(*nearestField, scope.depth, weighName(entry.name) / 2);
        score_.addConflict(kMinorConflictCost, 0);
        walkValue(scope, *nearestField, i);
      } else if (!isSkippedName(scope.type, entry.name)) {
        score_.addUnknown(scope.type, hashText(entry.name), entry.end - i);
      }
    }
  }

  void walkValue(const Scope& scope, const Field& field, uint32_t index) {
    const Entry& entry = entries_[index];
    if (entry.shape == Shape::kEmptyList || entry.shape == Shape::kMissing) return;
    if (field.message != nullptr && hasOwnJsonForm(*field.message, index)) return;
    if ((field.message != nullptr) != (entry.shape == Shape::kBlock)) {
      score_.addConflict(2 * kMinorConflictCost, entry.end - index - 1);
    } else if (field.message == nullptr) {
      if (!matchesScalarKind(field, entry, isJson_)) score_.addConflict(kMinorConflictCost, 0);
    } else if (field.isMap && isJson_) {
      for (uint32_t i = index + 1; i < entry.end; i = entries_[i].end) {
        if (entries_[i].isInList)
          score_.addConflict(2 * kMinorConflictCost, entries_[i].end - i);
        else
          walkValue(scope, field.message->value(), i);
      }
    } else {
      walkMembers({*field.message, &scope, scope.depth + 1}, index + 1, entry.end);
    }
  }

  [[nodiscard]] bool matchesLabel(const Field& field, const Entry& entry) const {
    if (!isJson_) return field.isRepeated || !entry.isInList;
    return entry.isInList == (field.isRepeated && !field.isMap) ||
           (field.message != nullptr && isWellKnown(*field.message));
  }

  static bool isWellKnown(const MessageType& type) {
    return type.fullName.starts_with("google.protobuf.");
  }

  // Wrappers, times and an Any that names its type are not written as their fields.
  [[nodiscard]] bool hasOwnJsonForm(const MessageType& type, uint32_t index) const {
    if (!isJson_ || !isWellKnown(type)) return false;
    if (!type.isAny) return true;
    for (uint32_t i = index + 1; i < entries_[index].end; i = entries_[i].end) {
      if (entries_[i].name == "@type") return true;
    }
    return false;
  }

  static bool isSkippedName(const MessageType& type, std::string_view name) {
    return (type.isAny && name.starts_with('[')) ||
           std::ranges::find(type.reservedNames, name) != type.reservedNames.end();
  }

  [[nodiscard]] const Field* find(const MessageType& type, std::string_view name) const {
    return (isJson_ ? type.byJsonName : type.byName).get(name);
  }

  // Returns the field of an outer message, in case a brace is missing, or else the nearest name.
  [[nodiscard]] const Field* findNearestField(const Scope& scope, const Entry& entry) const {
    for (const Scope* outer = scope.outer; outer != nullptr; outer = outer->outer) {
      if (const Field* field = find(outer->type, entry.name)) return field;
    }
    NearestName nearest(entry.name);
    for (const Field& field : scope.type.fields) nearest.addCandidate(field.name);
    return scope.type.byName.get(nearest.best());
  }

  std::span<const Entry> entries_;
  bool isJson_;
  bool usesFuzzyNames_;
  MatchScore score_;
};

}  // namespace

bool TextScorer::setSampleSize(uint32_t size) {
  constexpr uint32_t kMaxWordSize = 4096;
  size = std::min(size, window_.size());
  // No field name is this long, and a larger sample of a hex literal would only extend the word.
  const bool startsWithLongWord =
      window_.size() >= kMaxWordSize &&
      std::ranges::all_of(asText(window_.view({.position = 0, .size = kMaxWordSize})),
                          [](char c) { return isLetter(c) || isDigit(c); });
  if (startsWithLongWord) size = kMaxWordSize;
  const bool isComplete = startsWithLongWord || size == window_.size();
  if (size != outlinedSize_) {
    const Bytes text = window_.view({.position = 0, .size = size});
    outline_ = parseOutline(asText(text), isComplete && isComplete_, context_.limits.maxDepth);
    outlinedSize_ = size;
  }
  return isComplete;
}

MatchScore TextScorer::computeScore(const MessageType& type) {
  if (outline_.isJsonArray) {
    MatchScore score;
    score.addConflict(kMinorConflictCost, 0);
    return score;
  }
  return TextScoringPass(outline_, usesFuzzyNames_).run(type);
}

}  // namespace tensorproto::detect
