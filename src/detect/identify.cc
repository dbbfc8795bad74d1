#include "detect/identify.h"

#include <algorithm>

#include "detect/binary_scorer.h"
#include "detect/errors.h"
#include "detect/syntax_check.h"
#include "detect/text_scorer.h"
#include "detect/unsupported_formats.h"

namespace tensorproto::detect {
namespace {

// The ranking of types for one encoding of the input.
struct EncodingMatch {
  bool isBinary = true;
  Ranking ranking;

  [[nodiscard]] MatchScore score() const {
    return ranking.empty() ? MatchScore() : ranking[0].score;
  }
  [[nodiscard]] bool isPlausible() const { return score().isPlausible(); }
  [[nodiscard]] bool isConvincing() const { return isPlausible() && score().isClean(); }
};

DetectionResult acceptRanking(const Ranking& ranking, Encoding encoding, bool isRequested) {
  const MatchScore& score = ranking[0].score;
  DetectionResult result{.encoding = encoding, .isClean = score.isClean()};
  for (const Candidate& candidate : ranking) result.types.push_back(candidate.type);
  // One name identifies a type, but a few field numbers may also belong to an unknown schema.
  const uint32_t minFieldCount = encoding != Encoding::kBinary ? 1 : ranking[0].isMinor() ? 8 : 3;
  const bool isUnambiguous = ranking.size() == 1 && score.fieldCount >= minFieldCount &&
                             score.penalty * 8 <= score.evidence;
  result.isCertain = score.isClean() && (isRequested || isUnambiguous);
  return result;
}

// Whether the input is of the `other` type, rather than of the requested type with a few errors.
bool outweighs(const MatchScore& other, const MatchScore& requested) {
  constexpr int64_t kNewFieldMargin = 10 + (3 * MatchScore::kFieldEvidence);
  if (!other.isPlausible() || other.value() <= requested.value()) return false;
  if (other.value() > requested.value() + kNewFieldMargin) return true;
  if (requested.conflictCount == 0 && requested.fieldCount > 1) return false;
  return !requested.isPlausible() || (other.isClean() && requested.conflictCount > 0);
}

class TypeDetector {
 public:
  TypeDetector(Context& context, Slice input, const DetectionHints& hints, bool isComplete)
      : context_(context),
        hints_(hints),
        input_(input),
        size_(input.size()),
        head_(asText(Window(context, input).view({.size = std::min(size_, kHeadSize)}))),
        isText_(isPlainText(head_)),
        binary_(context, {&input, 1}),
        text_(context, input, isComplete) {}

  DetectionResult identify() {
    if (hints_.type == nullptr && hints_.builtins == nullptr) return {.needsBuiltins = true};
    const EncodingMatch match = findMatch(hints_.type);
    DetectionResult result =
        hints_.type != nullptr ? evaluateRequested(match) : evaluateMatch(match);
    result.mayBeLiteral = isText_ && size_ > 0 && (match.isBinary || !match.isConvincing());
    return result;
  }

  DetectionResult checkHead() {
    const auto format = detectFormatBySignature(context_, head_);
    const bool needsFullInput = size_ < kHeadSize || isText_ || hints_.type != nullptr;
    if (!format && (needsFullInput || binary_.isWellFormed(true))) return {};
    if (hints_.builtins == nullptr) return {.needsBuiltins = true};
    const MatchScore score = findMatch(nullptr).score();
    const bool hasNoMismatch =
        score.isPlausible() && score.unknownCount == 0 && score.conflictCount == 0;
    if (score.isConclusive() || hasNoMismatch || (!format && score.isPlausible())) return {};
    if (hints_.type != nullptr && findMatch(hints_.type).isPlausible()) return {};
    return format ? createUnsupportedFormatError(*format) : createUnknownBinaryError(false);
  }

 private:
  // Binary protobuf can be all printable, and text can hold a stray byte, so `isText_` only
  // decides which encoding is tried first.
  EncodingMatch findMatch(const MessageType* requested) {
    if (!isText_) {
      EncodingMatch binary = matchEncoding(binary_, requested);
      if (binary.isPlausible()) return binary;
      EncodingMatch text = matchEncoding(text_, requested);
      return text.isPlausible() && text.score().fieldCount > 1 ? text : binary;
    }
    EncodingMatch text = matchEncoding(text_, requested);
    if (text.isConvincing()) return text;
    // Almost any two letters decode as a numeric field of some type.
    const bool startsWithLength =
        size_ > 0 && (head_[0] & 7) == static_cast<int>(WireType::kLength);
    if (requested != nullptr || startsWithLength) {
      EncodingMatch binary = matchEncoding(binary_, requested);
      if (size_ == 0 || binary.isConvincing() || binary.score().isConclusive()) return binary;
    }
    text_.enableFuzzyNames();
    return matchEncoding(text_, requested);
  }

  EncodingMatch matchEncoding(Scorer& scorer, const MessageType* requested) {
    const bool isBinary = &scorer == &binary_;
    if (requested == nullptr) return {isBinary, rankTypes(scorer, hints_, Container::kFile)};
    return {isBinary, {{.type = requested, .score = scoreRequestedType(scorer, hints_)}}};
  }

  DetectionResult evaluateMatch(const EncodingMatch& match) {
    if (size_ == 0) return createEmptyInputError();
    if (match.isConvincing()) return createResult(match);
    if (const auto format = detectUnsupportedFormat(match)) return reportFormat(*format);
    if (match.isPlausible()) return createResult(match);
    if (isText_) return preferSyntaxError(createUnknownTextError(text_.outline(), head_));
    return createUnknownBinaryError(binary_.isWellFormed(false));
  }

  DetectionResult evaluateRequested(const EncodingMatch& requested) {
    const MatchScore score = requested.score();
    const bool isMostlyOpaque =
        score.opaqueSize * 2 > score.sampleSize && lacksExpectedField(*hints_.type, score);
    if (score.isClean() && score.penalty * 2 <= score.evidence && !isMostlyOpaque)
      return createResult(requested);
    if (hints_.builtins == nullptr) return {.needsBuiltins = true};
    const EncodingMatch other = findMatch(nullptr);
    const bool isRanked = std::ranges::any_of(other.ranking, [&](const Candidate& candidate) {
      return candidate.type->fullName == hints_.type->fullName;
    });
    if (isRanked) return createResult(requested);
    if (!requested.isPlausible() && !other.isConvincing()) {
      if (const auto format = detectUnsupportedFormat(other)) return reportFormat(*format);
    }
    // Only a match that cannot be a coincidence overrides a requested type that decodes cleanly.
    const bool canBeOverridden =
        !score.isClean() || other.score().isConclusive() ||
        (other.isConvincing() && other.score().fieldCount > 2 * score.fieldCount);
    if (canBeOverridden && outweighs(other.score(), score)) {
      DetectionResult result = createWrongTypeError(*hints_.type, other.ranking);
      result.encoding = getEncoding(other);
      return result;
    }
    // The decoder would keep such fields as unknown ones, and return an empty message.
    if (requested.isBinary && !requested.isPlausible() && score.conflictCount > 0 &&
        binary_.isWellFormed(false)) {
      return createWrongTypeError(*hints_.type, {});
    }
    DetectionResult result = createResult(requested);
    result.isUnrecognized = !requested.isPlausible();
    return result;
  }

  std::optional<UnsupportedFormat> detectUnsupportedFormat(const EncodingMatch& match) {
    if (match.score().isConclusive()) return {};
    if (const auto format = detectFormatBySignature(context_, head_)) return format;
    if (hints_.isNamedAsCheckpointShard) return kCheckpointShard;
    if (!isText_ || match.isPlausible()) return {};
    constexpr uint32_t kNameSampleBytes = 256 << 10;
    text_.setSampleSize(kNameSampleBytes);
    return detectFormatByNames(text_.outline());
  }

  DetectionResult reportFormat(const UnsupportedFormat& format) {
    DetectionResult result = createUnsupportedFormatError(format);
    return format.hint == ErrorHint::kShowUnknown ? preferSyntaxError(std::move(result)) : result;
  }

  // A schema would not make text with a syntax error readable, so that error takes precedence.
  DetectionResult preferSyntaxError(DetectionResult result) {
    if (!checkSyntax(context_, input_, head_)) result.error = context_.error;
    return result;
  }

  DetectionResult createResult(const EncodingMatch& match) {
    const MatchScore score = match.score();
    if (score.isTruncated() && score.isPlausible()) {
      return createTruncationError(*match.ranking[0].type, size_, score.minSize);
    }
    return acceptRanking(match.ranking, getEncoding(match), hints_.type != nullptr);
  }

  [[nodiscard]] Encoding getEncoding(const EncodingMatch& match) const {
    if (match.isBinary) return Encoding::kBinary;
    return text_.outline().isJson ? Encoding::kJson : Encoding::kText;
  }

  Context& context_;
  const DetectionHints& hints_;
  Slice input_;
  uint32_t size_;
  std::string_view head_;
  bool isText_;
  BinaryScorer binary_;
  TextScorer text_;
};

}  // namespace

bool isPlainText(std::string_view text) {
  return std::ranges::none_of(text, [](uint8_t c) { return c < '\t' || (c > '\r' && c < ' '); });
}

DetectionResult identifyMessage(Context& context, Slice input, const DetectionHints& hints) {
  DetectionResult result = TypeDetector(context, input, hints, true).identify();
  if (!hints.isSpeculative || input.size() <= kInitialSampleBytes || result.needsBuiltins)
    return result;
  const bool isAccepted = !result.error;
  if (isAccepted && (result.isCertain || result.encoding != Encoding::kBinary)) {
    result.isUnchecked = result.encoding == Encoding::kBinary;
    return result;
  }
  DetectionHints exhaustiveHints = hints;
  exhaustiveHints.isSpeculative = false;
  return identifyMessage(context, input, exhaustiveHints);
}

DetectionResult checkMessageHead(Context& context, Slice head, const DetectionHints& hints) {
  return TypeDetector(context, head, hints, false).checkHead();
}

DetectionResult identifyRecords(Context& context, std::span<const Slice> sample,
                                const DetectionHints& hints) {
  BinaryScorer scorer(context, sample);
  Ranking requested;
  if (hints.type != nullptr) {
    requested.push_back({.type = hints.type, .score = scoreRequestedType(scorer, hints)});
    if (requested[0].score.isClean()) return acceptRanking(requested, Encoding::kBinary, true);
  }
  if (hints.builtins == nullptr) return {.needsBuiltins = true};
  Ranking ranking = rankTypes(scorer, hints, Container::kRecords);
  // Records may be arbitrary bytes, and raw bytes are a better result than a wrong type.
  const bool hasUsualType = !std::ranges::all_of(ranking, &Candidate::isMinor);
  std::erase_if(ranking, [&](const Candidate& candidate) {
    const MatchScore& score = candidate.score;
    const bool isWeak =
        candidate.isMinor() && (hasUsualType || score.fieldCount < 4 * sample.size());
    return isWeak || (!score.isConclusive() && (score.conflictCount > 0 || score.isTruncated()));
  });
  if (requested.empty())
    return ranking.empty() ? DetectionResult() : acceptRanking(ranking, Encoding::kBinary, false);
  const MatchScore& score = requested[0].score;
  const bool isOutweighed = !ranking.empty() && outweighs(ranking[0].score, score);
  if (isOutweighed) return createWrongTypeError(*hints.type, ranking);
  return acceptRanking(requested, Encoding::kBinary, true);
}

}  // namespace tensorproto::detect
