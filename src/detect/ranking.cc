#include "detect/ranking.h"

#include <algorithm>
#include <functional>

namespace tensorproto::detect {
namespace {

// A candidate whose score is this much below the best one is pruned.
constexpr int64_t kPruningMargin = 96;
// Scores that differ by less than one field are ties.
constexpr int64_t kTieMargin = MatchScore::kFieldEvidence - 1;

bool allowsSpeculation(const MatchScore& score, const DetectionHints& hints) {
  return hints.isSpeculative && score.isClean();
}

// Scores the types on growing prefixes, and prunes after each round. The first round prunes nearly
// all, so the full input is traversed about once.
void scoreCandidates(Scorer& scorer, std::vector<Candidate>& candidates,
                     const DetectionHints& hints, const auto& forEachType) {
  bool isComplete = scorer.setSampleSize(kInitialSampleBytes);
  forEachType([&](const MessageType& type) {
    const MatchScore score = scorer.computeScore(type);
    if (isComplete ? score.isPlausible() || score.isNearMiss() : !score.isRejected())
      candidates.push_back({.type = &type, .score = score});
  });
  for (uint64_t size = kInitialSampleBytes; !isComplete && !candidates.empty();) {
    int64_t bestValue = INT64_MIN;
    for (const Candidate& candidate : candidates)
      bestValue = std::max(bestValue, candidate.score.value());
    std::erase_if(candidates, [&](const Candidate& candidate) {
      return candidate.score.isRejected() || candidate.score.value() + kPruningMargin < bestValue;
    });
    const bool isDecided = candidates.size() == 1 && candidates[0].score.isPlausible();
    if (candidates.empty() || (isDecided && scorer.hasStrictParser())) return;
    const bool isSpeculating = isDecided && allowsSpeculation(candidates[0].score, hints);
    if (isSpeculating && candidates[0].score.isConclusive()) return;
    size = isDecided && !isSpeculating ? UINT32_MAX : std::min<uint64_t>(size * 8, UINT32_MAX);
    isComplete = scorer.setSampleSize(size);
    for (Candidate& candidate : candidates) candidate.score = scorer.computeScore(*candidate.type);
  }
}

bool isRootCandidate(const MessageType& type) {
  return !type.isMapEntry && !type.fullName.starts_with("google.protobuf.");
}

// With hundreds of types, some type partly matches almost any input, especially by field numbers
// alone. So a type with a lower prior needs a better score.
bool isCredible(const Candidate& candidate, bool hasNames) {
  const MatchScore& score = candidate.score;
  if (!score.isPlausible() || (candidate.isMinor() && score.opaqueSize * 2 > score.sampleSize))
    return false;
  if (!hasNames && lacksExpectedChildField(*candidate.type, score)) return false;
  if (score.isClean() || score.isConclusive()) return true;
  const bool isClose = score.fieldCount >= 3 && score.penalty * 4 <= score.evidence &&
                       score.unmatchedSize * 5 <= score.sampleSize;
  return isClose ||
         (hasNames ? !candidate.isMinor() : candidate.isCommon() && score.conflictCount == 0);
}

// Two fields are too few to exclude a common type that agrees on the outer one and decodes.
bool isIndistinguishable(const Candidate& candidate, const MatchScore& best) {
  return best.isClean() && best.fieldCount <= 2 && candidate.isCommon() &&
         candidate.score.isNearMiss() && candidate.score.rootFields == best.rootFields;
}

int64_t getTotalScore(const Candidate& candidate) {
  return candidate.score.value() + candidate.prior;
}

// A stable insertion sort, which is all that a few candidates need.
void sortDescending(std::vector<Candidate>& candidates, const auto& getKey) {
  for (auto next = candidates.begin(); next != candidates.end(); ++next) {
    const auto position =
        std::ranges::upper_bound(candidates.begin(), next, getKey(*next), std::greater(), getKey);
    std::rotate(position, next, next + 1);
  }
}

Ranking rankCandidates(Scorer& scorer, const DetectionHints& hints, Container container,
                       std::span<const Schema* const> ecosystem) {
  Ranking ranking;
  scoreCandidates(scorer, ranking, hints, [&](const auto& addCandidate) {
    const auto addTypes = [&](const Schema* schema, bool (*isCandidate)(const MessageType&)) {
      if (schema == nullptr) return;
      const Schema* overriding = schema == hints.userSchema ? nullptr : hints.userSchema;
      for (const MessageType* type : schema->messages()) {
        if (overriding != nullptr && overriding->message(type->fullName) != nullptr) continue;
        if (isCandidate(*type)) addCandidate(*type);
      }
    };
    addTypes(hints.userSchema, isRootCandidate);
    addTypes(hints.builtins, isRootCandidate);
    for (const Schema* schema : ecosystem) addTypes(schema, isEcosystemFileType);
  });
  for (Candidate& candidate : ranking) {
    const MessageType& type = *candidate.type;
    candidate.prior = type.schema == hints.userSchema
                          ? getUserPrior(type)
                          : getBuiltinPrior(type, candidate.score, container);
  }
  const std::vector<Candidate> scoredCandidates = ranking;
  std::erase_if(ranking, [&](const Candidate& candidate) {
    return !isCredible(candidate, scorer.hasStrictParser());
  });
  const auto isClean = [](const Candidate& candidate) { return candidate.score.isClean(); };
  if (scorer.hasStrictParser() && std::ranges::any_of(ranking, isClean)) {
    std::erase_if(ranking, [&](const Candidate& candidate) { return !isClean(candidate); });
  }
  if (ranking.empty()) return ranking;

  const MatchScore best = std::ranges::max_element(ranking, {}, getTotalScore)->score;
  std::erase_if(ranking, [&](const Candidate& candidate) {
    return candidate.score.value() + kTieMargin < best.value() ||
           (best.isClean() && !isClean(candidate));
  });
  sortDescending(ranking, getTotalScore);
  if (!hints.fileName.empty()) {
    sortDescending(ranking, [&](const Candidate& candidate) {
      return scoreFileName(*candidate.type, hints.fileName);
    });
  }
  for (const Candidate& candidate : scoredCandidates) {
    if (isIndistinguishable(candidate, best)) ranking.push_back(candidate);
  }
  return ranking;
}

// Whether the best type is a usual one that explains the input, so that no other need be tried.
bool isSettled(const Ranking& ranking) {
  if (ranking.empty() || ranking[0].score.conflictCount > 0) return false;
  const MatchScore& score = ranking[0].score;
  // A usual type has a minimal prior until the sample reaches its expected field.
  if (ranking[0].isMinor())
    return score.isConclusive() && lacksExpectedField(*ranking[0].type, score);
  const bool isMostlyOpaque = score.opaqueSize * 2 > score.sampleSize;
  return score.isConclusive() || (score.unknownCount == 0 && !isMostlyOpaque);
}

}  // namespace

Ranking rankTypes(Scorer& scorer, const DetectionHints& hints, Container container) {
  if (hints.ecosystem == nullptr) return rankCandidates(scorer, hints, container, {});
  if (!isEcosystemFileName(hints.fileName)) {
    Ranking ranking = rankCandidates(scorer, hints, container, {});
    if (isSettled(ranking)) return ranking;
  }
  hints.ecosystem->isRequested = hints.ecosystem->schemas.empty();
  if (hints.ecosystem->isRequested) return {};
  return rankCandidates(scorer, hints, container, hints.ecosystem->schemas);
}

MatchScore scoreRequestedType(Scorer& scorer, const DetectionHints& hints) {
  const bool mayStop = scorer.hasStrictParser() || hints.isSpeculative;
  for (uint64_t size = kInitialSampleBytes;; size = std::min<uint64_t>(size * 8, UINT32_MAX)) {
    const bool isComplete = scorer.setSampleSize(mayStop ? size : UINT32_MAX);
    const MatchScore score = scorer.computeScore(*hints.type);
    const bool isSufficient =
        scorer.hasStrictParser()
            ? score.isConclusive() || (score.isClean() && score.fieldCount >= 3)
            : score.isConclusive() && allowsSpeculation(score, hints);
    if (isComplete || isSufficient || (score.isRejected() && scorer.hasStrictParser()))
      return score;
  }
}

}  // namespace tensorproto::detect
