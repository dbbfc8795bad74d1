#pragma once

#include <cstdint>
#include <utility>

#include "schema/types.h"

namespace tensorproto::detect {

// The match score of an input for one type. Evidence, penalties and priors share one scale, on
// which a plain binary field weighs kFieldEvidence. docs/detection.md explains the weights.
struct MatchScore {
  static constexpr int kFieldEvidence = 4;

  int64_t evidence = 0;
  int64_t penalty = 0;
  // The fields that match the type, at any depth.
  uint32_t fieldCount = 0;
  // The fields that the type lacks, which a newer schema may have added.
  uint32_t unknownCount = 0;
  // The values that no version of the type can hold: corruption, a typo, or another type's field.
  uint32_t conflictCount = 0;
  // The conflicts that the decoder accepts: a known field number with another wire type.
  uint32_t wireTypeMismatchCount = 0;
  // The size of the sample and of its unmatched part, in bytes or in outline entries.
  uint64_t sampleSize = 0;
  uint64_t unmatchedSize = 0;
  // The bytes that the type reads as raw data or packed numbers, although they parse as a message.
  uint64_t opaqueSize = 0;
  // A bit for each outermost field that is present, by its number.
  uint64_t rootFields = 0;
  // A bit for each field that all outermost messages have, except the last, which may be truncated.
  uint64_t commonChildFields = UINT64_MAX;
  // If binary input ends inside a field, the end offset of that field. Otherwise 0.
  uint64_t minSize = 0;

  void addField(const Field& field, uint32_t depth, int weight) {
    ++fieldCount;
    evidence += weight;
    if (depth > 1 || field.number >= 64) return;
    if (depth == 0 && rootFields != 0) commonChildFields &= std::exchange(childFields_, 0);
    (depth == 0 ? rootFields : childFields_) |= uint64_t{1} << field.number;
  }

  // Penalizes a value that is valid, but that writers seldom produce.
  void addUnusualValue() { penalty += 4; }

  // A field of a newer schema occurs in every node, so only its first occurrence has a high cost.
  void addUnknown(const MessageType& owner, uint32_t identity, uint64_t size) {
    const uint64_t bit = uint64_t{1} << ((identity + owner.fields.size() * 7) % 64);
    penalty += (unknownsSeen_ & bit) != 0 ? 2 : 10;
    unknownsSeen_ |= bit;
    ++unknownCount;
    unmatchedSize += size;
  }

  void addConflict(int cost, uint64_t size) {
    penalty += cost;
    ++conflictCount;
    unmatchedSize += size;
  }

  [[nodiscard]] int64_t value() const { return evidence - penalty; }
  [[nodiscard]] bool isTruncated() const { return minSize != 0; }
  [[nodiscard]] bool isClean() const {
    return unknownCount == 0 && conflictCount == 0 && !isTruncated();
  }
  // Too many fields match for a coincidence, regardless of the remaining input.
  [[nodiscard]] bool isConclusive() const { return fieldCount >= 24 && penalty * 4 <= evidence; }
  // The input decodes, with one value kept as an unknown field.
  [[nodiscard]] bool isNearMiss() const {
    return fieldCount > 0 && conflictCount == 1 && wireTypeMismatchCount == 1 &&
           unknownCount == 0 && !isTruncated();
  }
  // The penalty is high enough to stop scoring this type.
  [[nodiscard]] bool isRejected() const { return penalty > 22 + (evidence / 2); }

  [[nodiscard]] bool isPlausible() const {
    if (isClean()) return value() > 0;
    if (isTruncated() && fieldCount < 3) return false;
    return isConclusive() ||
           (penalty * 3 <= evidence * 2 && unmatchedSize * 2 <= sampleSize && fieldCount > 0);
  }

 private:
  uint64_t unknownsSeen_ = 0;
  uint64_t childFields_ = 0;
};

// Detects a second value for a singular field or a oneof within one message.
class SingularFields {
 public:
  bool checkDuplicate(const Field& field) {
    if (field.isRepeated) return false;
    const uint32_t index = field.oneof != nullptr ? field.oneof->members[0]->index : field.index;
    const uint64_t bit = index < 64 ? uint64_t{1} << index : 0;
    const bool isSeen = (seen_ & bit) != 0;
    seen_ |= bit;
    return isSeen;
  }

 private:
  uint64_t seen_ = 0;
};

// Scores an input, read in one encoding, against message types.
class Scorer {
 public:
  virtual ~Scorer() = default;
  // Sets how many bytes `computeScore` reads. Returns true if that covers the input.
  virtual bool setSampleSize(uint32_t size) = 0;
  virtual MatchScore computeScore(const MessageType& type) = 0;
  // Whether the parser rejects unknown fields, so that a sole candidate needs no further scoring.
  [[nodiscard]] virtual bool hasStrictParser() const = 0;
};

}  // namespace tensorproto::detect
