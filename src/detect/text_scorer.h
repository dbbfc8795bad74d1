#pragma once

#include "base/context.h"
#include "detect/match_score.h"
#include "detect/outline.h"
#include "wire/window.h"

namespace tensorproto::detect {

// Scores text format or JSON, depending on the first token.
class TextScorer final : public Scorer {
 public:
  // `isComplete` is false where `input` is only the start of a file.
  TextScorer(Context& context, Slice input, bool isComplete)
      : context_(context), window_(context, input), isComplete_(isComplete) {}

  bool setSampleSize(uint32_t size) override;
  MatchScore computeScore(const MessageType& type) override;
  [[nodiscard]] bool hasStrictParser() const override { return true; }

  // Makes a misspelled name count for the nearest field. The search is slow, so it is off at first.
  void enableFuzzyNames() { usesFuzzyNames_ = true; }

  // The outline of the current sample.
  [[nodiscard]] const Outline& outline() const { return outline_; }

 private:
  Context& context_;
  Window window_;
  bool isComplete_;
  bool usesFuzzyNames_ = false;
  uint32_t outlinedSize_ = 0;
  Outline outline_;
};

}  // namespace tensorproto::detect
