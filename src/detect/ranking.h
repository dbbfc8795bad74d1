#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "detect/match_score.h"
#include "detect/priors.h"
#include "schema/schema.h"

namespace tensorproto::detect {

// The size of the prefix that every type is scored on.
inline constexpr uint32_t kInitialSampleBytes = 1024;

// The schemas of the projects around TensorFlow, which most inputs do not need.
struct EcosystemSchemas {
  std::span<const Schema* const> schemas;
  // Set by detection if it needed `schemas` and they were empty. The caller must then retry.
  bool isRequested = false;
};

// The caller's information about an input.
struct DetectionHints {
  // The built-in types are slow to load, so a caller may omit them until `needsBuiltins` is set.
  const Schema* builtins = nullptr;
  EcosystemSchemas* ecosystem = nullptr;
  const Schema* userSchema = nullptr;
  // The requested type, if any.
  const MessageType* type = nullptr;
  std::string_view fileName;

  bool isNamedAsCheckpointShard = false;
  // If true, detection may return after validating only a prefix. The caller must decode the full
  // input, and retry with `isSpeculative = false` on a decode error or an unknown field.
  bool isSpeculative = false;
};

struct Candidate {
  const MessageType* type;
  MatchScore score = {};
  int prior = 0;

  [[nodiscard]] bool isMinor() const { return prior <= 1; }
  [[nodiscard]] bool isCommon() const { return prior >= 5; }
};

// The best type, followed by those that tie with it. It is empty if no type is plausible.
using Ranking = std::vector<Candidate>;

Ranking rankTypes(Scorer& scorer, const DetectionHints& hints, Container container);

// Scores `hints.type`, even if it does not match.
MatchScore scoreRequestedType(Scorer& scorer, const DetectionHints& hints);

}  // namespace tensorproto::detect
