#include "detect/binary_scorer.h"

#include <algorithm>

#include "base/utf8.h"

namespace tensorproto::detect {
namespace {

// The outermost message has no stated end, so a field that runs past the input still reads.
constexpr uint32_t kNoLimit = UINT32_MAX;
constexpr uint32_t kSampledBytes = 32;
constexpr int kConflictCost = 24;

enum class Content { kText, kControls, kNotUtf8 };

Content classifyContent(std::string_view sample, bool isComplete) {
  Content content = Content::kText;
  for (size_t i = 0; i < sample.size();) {
    const auto byte = static_cast<uint8_t>(sample[i]);
    if (byte >= 0x80) [[unlikely]] {
      const uint32_t size = decodeUtf8(sample.substr(i)).size;
      if (size == 0) return !isComplete && sample.size() - i < 4 ? content : Content::kNotUtf8;
      i += size;
      continue;
    }
    if (byte < ' ' && byte != '\n' && byte != '\t' && byte != '\r') content = Content::kControls;
    ++i;
  }
  return content;
}

bool isUsualNumber(const Field& field, uint64_t value) {
  const auto asSigned = static_cast<int64_t>(value);
  const bool isInt32 = asSigned == static_cast<int32_t>(value);
  switch (field.kind) {
    case Kind::kBool:
      return value <= 1;
    case Kind::kEnum:
      return isInt32 && field.enumeration->findByNumber(static_cast<int32_t>(value)) != nullptr;
    case Kind::kInt32:
      return isInt32;
    case Kind::kUint32:
    case Kind::kSint32:
      return value <= UINT32_MAX;
    default:
      return true;
  }
}

// Scores one message against one type.
class ScoringPass {
 public:
  ScoringPass(Reader& reader, uint32_t sampleEnd, uint32_t maxDepth, MatchScore& score)
      : reader_(reader),
        sampleEnd_(std::min(sampleEnd, reader.size())),
        maxDepth_(maxDepth),
        score_(score) {}

  void run(const MessageType& type) {
    score_.sampleSize += sampleEnd_;
    walkFields(type, 0, kNoLimit, 0);
  }

 private:
  void walkFields(const MessageType& type, uint32_t position, uint32_t limit, uint32_t depth) {
    SingularFields singulars;
    const uint32_t end = std::min(limit, sampleEnd_);
    for (WireField wire; position < end && !score_.isRejected(); position = wire.end) {
      if (!read(position, limit, wire) || !skipGroup(type, wire, limit, depth)) {
        return addCorruption(position, end, depth);
      }
      if (wire.end > reader_.size()) {
        score_.minSize = std::max<uint64_t>(score_.minSize, wire.end);
        if (wire.type != WireType::kLength || wire.payload().position >= reader_.size()) return;
      }
      const Field* field = type.findByNumber(wire.number);
      if (field == nullptr) {
        // A newer schema does not add field numbers below the lowest one.
        const bool mayBeNew = type.fields.empty() || wire.number > type.fields[0].number;
        mayBeNew ? score_.addUnknown(type, wire.number, getSampledSize(wire))
                 : score_.addConflict(kConflictCost / 2, getSampledSize(wire));
        continue;
      }
      if (singulars.checkDuplicate(*field)) score_.addUnusualValue();
      const int weight = weighValue(*field, wire, depth);
      if (weight < 0) {
        score_.addConflict(kConflictCost, getSampledSize(wire));
        continue;
      }
      score_.addField(*field, depth, weight);
      if (field->kind == Kind::kMessage && depth < maxDepth_) {
        walkFields(*field->message, wire.payload().position, wire.end, depth + 1);
      }
    }
  }

  // Checks for a zero tag first, since the reader would scan the rest of the input to report it.
  bool read(uint32_t position, uint32_t limit, WireField& wire) {
    return *reader_.peek(position) >= makeTag(1, WireType::kVarint) &&
           reader_.readInline(position, limit, wire);
  }

  // Groups are rare, so a group that `type` does not declare counts as corruption.
  bool skipGroup(const MessageType& type, WireField& wire, uint32_t limit, uint32_t depth) {
    if (wire.type != WireType::kStartGroup && wire.type != WireType::kEndGroup) return true;
    const Field* field = type.findByNumber(wire.number);
    TRY(type.isMessageSet || (field != nullptr && field->kind == Kind::kGroup));
    return wire.end <= reader_.size() &&
           reader_.skipGroup(wire, std::min(limit, reader_.size()), depth);
  }

  void addCorruption(uint32_t position, uint32_t end, uint32_t depth) {
    // Zeros after a message are padding, which is weak evidence against its type.
    const bool isPadding = depth == 0 && *reader_.peek(position) == 0 &&
                           *reader_.peek(reader_.size() - 1) == 0 && score_.fieldCount > 1;
    isPadding ? score_.addConflict(2, 0) : score_.addConflict(kConflictCost, end - position);
  }

  // Returns the evidence that `wire` gives for `field`, or -1 if the field cannot hold it.
  int weighValue(const Field& field, const WireField& wire, uint32_t depth) {
    if (wire.type != field.wireType) {
      const bool isPacked = field.isRepeated && field.isScalar() && wire.type == WireType::kLength;
      if (!isPacked) ++score_.wireTypeMismatchCount;
      const int weight = isPacked ? weighPacked(field, wire.payload()) : -1;
      return weight > 0 && checkNestedMessage(wire, depth) ? 0 : weight;
    }
    if (field.kind == Kind::kString || field.kind == Kind::kBytes) {
      return weighBytes(field, wire, depth);
    }
    if (wire.type == WireType::kVarint && !isUsualNumber(field, wire.value)) {
      score_.addUnusualValue();
      return 0;
    }
    return MatchScore::kFieldEvidence;
  }

  int weighBytes(const Field& field, const WireField& wire, uint32_t depth) {
    const Range payload = wire.payload();
    const Bytes start = getSample(payload);
    const Content content = classifyContent(asText(start), start.size() == payload.size);
    if (content == Content::kText)
      return MatchScore::kFieldEvidence + (2 * std::min(payload.size, 4U));
    const bool isString = field.kind == Kind::kString;
    if (isString && content == Content::kNotUtf8) return -1;
    const bool mayBeMessage =
        checkNestedMessage(wire, depth) || (isString && startsLikeMessage(payload));
    if (!mayBeMessage) return MatchScore::kFieldEvidence;
    if (isString) score_.addUnusualValue();
    return 0;
  }

  int weighPacked(const Field& field, Range payload) {
    if (field.wireType != WireType::kVarint) {
      return payload.size % field.width == 0 ? MatchScore::kFieldEvidence : -1;
    }
    const Bytes start = getSample(payload);
    if (!start.empty() && start.size() == payload.size && start.back() >= 0x80) return -1;
    if (!start.empty() && start[0] < 0x80 && !isUsualNumber(field, start[0]))
      score_.addUnusualValue();
    // Almost any bytes decode as varints, so they are weak evidence.
    return MatchScore::kFieldEvidence / 2;
  }

  // Without this check, a type with a top-level bytes field would match any nested message there.
  bool checkNestedMessage(const WireField& wire, uint32_t depth) {
    TRY(depth <= 1 && wire.value >= 8 && startsLikeMessage(wire.payload()));
    score_.opaqueSize += getSampledSize(wire);
    return true;
  }

  bool startsLikeMessage(Range payload) {
    constexpr int kMaxCheckedFields = 6;
    constexpr uint32_t kMinUnusualNumber = 128;
    WireField wire{.end = payload.position};
    const uint32_t end = std::min(payload.end(), reader_.size());
    for (int count = 0; count < kMaxCheckedFields && wire.end < end; ++count) {
      TRY(read(wire.end, payload.end(), wire) && wire.number < kMinUnusualNumber);
    }
    return true;
  }

  Bytes getSample(Range payload) {
    const uint32_t size =
        std::min({payload.size, kSampledBytes, reader_.size() - payload.position});
    return reader_.view({.position = payload.position, .size = size});
  }

  [[nodiscard]] uint32_t getSampledSize(const WireField& wire) const {
    return std::min(wire.end, sampleEnd_) - wire.start;
  }

  Reader& reader_;
  uint32_t sampleEnd_;
  uint32_t maxDepth_;
  MatchScore& score_;
};

}  // namespace

BinaryScorer::BinaryScorer(Context& context, std::span<const Slice> messages) : context_(context) {
  readers_.reserve(messages.size());
  for (const Slice message : messages) readers_.emplace_back(context, message);
}

bool BinaryScorer::setSampleSize(uint32_t size) {
  sampleEnd_ = size;
  return std::ranges::all_of(readers_, [&](const Reader& reader) { return reader.size() <= size; });
}

MatchScore BinaryScorer::computeScore(const MessageType& type) {
  MatchScore score;
  for (Reader& reader : readers_) {
    if (score.isRejected()) break;
    ScoringPass(reader, sampleEnd_, context_.limits.maxDepth, score).run(type);
  }
  return score;
}

bool BinaryScorer::isWellFormed(bool allowsTruncation) {
  Reader& reader = readers_.front();
  if (!allowsTruncation) return reader.skipFields({.position = 0, .size = reader.size()});
  for (WireField wire; wire.end + Reader::kLookahead < reader.size() && wire.end < reader.size();) {
    TRY(reader.read(wire.end, kNoLimit, wire));
  }
  return true;
}

}  // namespace tensorproto::detect
