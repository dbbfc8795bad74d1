#pragma once

#include <span>
#include <vector>

#include "detect/match_score.h"
#include "wire/reader.h"

namespace tensorproto::detect {

// Scores binary protobuf: one message, or several of one type. It fetches only tags and the first
// bytes of values.
class BinaryScorer final : public Scorer {
 public:
  BinaryScorer(Context& context, std::span<const Slice> messages);

  bool setSampleSize(uint32_t size) override;
  MatchScore computeScore(const MessageType& type) override;
  [[nodiscard]] bool hasStrictParser() const override { return false; }

  // Whether the first message is valid wire format, regardless of its type.
  bool isWellFormed(bool allowsTruncation);

 private:
  Context& context_;
  std::vector<Reader> readers_;
  uint32_t sampleEnd_ = 0;
};

}  // namespace tensorproto::detect
