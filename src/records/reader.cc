#include "records/reader.h"

#include <algorithm>
#include <utility>

#include "message/decode.h"
#include "records/crc32c.h"
#include "records/detected_type.h"
#include "records/frame.h"

namespace tensorproto {
namespace {

using enum RecordStatus;
using Phase = RecordReaderState::Phase;

// A batch is small enough that its JavaScript objects are collected in the young generation.
constexpr uint32_t kMaxBatchRecords = 256;
constexpr uint32_t kMaxBatchDecodedBytes = 32 << 10;
// The input size to request during a search for a header.
constexpr uint32_t kSearchSize = 64 << 10;

// Serves a small record to the decoder from the window that has just verified it, which saves a
// second read of the caller's input. Bytes fields still refer to the caller's input.
class WindowedInput final : public Input {
 public:
  WindowedInput(Context& context, Window& window)
      : context_(context), window_(window), callerInput_(*context.input) {}

  MessageRef decodeRecord(const MessageType& type, Range record) {
    if (record.size <= Window::kCapacity) {
      start_ = record.position;
      bytes_ = window_.view(record);
      context_.input = this;
    }
    const MessageRef message = decode(context_, type, window_.slice(record));
    context_.input = &callerInput_;
    return message;
  }

  [[nodiscard]] uint32_t size() const override { return window_.size(); }
  void read(Range range, uint8_t* to) override {
    copyBytes(to, bytes_.subspan(range.position - start_, range.size));
  }

 private:
  Context& context_;
  Window& window_;
  Input& callerInput_;
  uint32_t start_ = 0;
  Bytes bytes_;
};

COLD std::string formatCrc(uint32_t crc) {
  std::string text = "0x";
  for (int shift = 28; shift >= 0; shift -= 4) text += "0123456789abcdef"[(crc >> shift) & 15];
  return text;
}

// One call of readRecordBatch(). `state_.offset` is that of the buffer until the call ends.
class BatchReader {
 public:
  BatchReader(Context& context, RecordReaderState& state, const RecordReadOptions& options)
      : context_(context),
        state_(state),
        options_(options),
        window_(context, Slice(context.arena, {.position = 0, .size = context.input->size()})),
        input_(context, window_) {}

  RecordBatch readBatch() {
    batch_.status = runPhase();
    batch_.consumedSize = position_;
    state_.offset += position_;
    return batch_;
  }

 private:
  RecordStatus runPhase() {
    switch (state_.phase) {
      case Phase::kReading:
        return readRecords();
      case Phase::kCheckingNextHeader:
        return checkNextHeader();
      case Phase::kSearching:
        return searchHeader();
      case Phase::kSkipped:
        return finishSkip(Phase::kReading);
      default:
        return kEnd;
    }
  }

  RecordStatus readRecords() {
    const auto records = context_.arena.makeArray<Range>(kMaxBatchRecords);
    const auto messages = context_.arena.makeArray<Value>(kMaxBatchRecords);
    const uint32_t maxPosition = options_.type == nullptr ? UINT32_MAX : kMaxBatchDecodedBytes;
    RecordStatus status = kContinue;
    size_t count = 0;
    for (; count < kMaxBatchRecords && position_ < maxPosition; ++count, ++state_.recordIndex) {
      status = verifyFrame(records[count]);
      if (status == kContinue && options_.type != nullptr) {
        status = decodeRecord(records[count], messages[count]);
      }
      if (status != kContinue) break;
      position_ = records[count].end() + kFrameFooterSize;
    }
    batch_.records = records.first(count);
    batch_.messages = messages.first(options_.type == nullptr ? 0 : count);
    return status;
  }

  RecordStatus verifyFrame(Range& payload) {
    if (getBufferedSize() < kFrameHeaderSize) return requestFrame(kFrameHeaderSize);
    const uint8_t* header = window_.peek(position_);
    if (!isValidFrameHeader(header)) return reportHeaderMismatch(header);
    const auto length = load<uint64_t>(header);
    if (length > context_.limits.maxMessageBytes) {
      context_.failTooLarge(length);
      return reportFatalError();
    }
    if (getBufferedSize() < length + kFrameOverhead) return requestFrame(length + kFrameOverhead);
    payload = {.position = position_ + kFrameHeaderSize, .size = static_cast<uint32_t>(length)};
    const uint32_t computed = maskCrc(extendCrc(0, window_, payload));
    const auto stored = load<uint32_t>(window_.peek(payload.end()));
    return computed == stored ? kContinue : reportPayloadMismatch(stored, computed, payload.size);
  }

  RecordStatus decodeRecord(Range payload, Value& result) {
    context_.hasUnknownFields = false;
    const MessageRef message = input_.decodeRecord(*options_.type, payload);
    if (!message) return reportDecodeError(payload);
    result = message.asValue();
    if (context_.hasUnknownFields && options_.isTypeDetected) [[unlikely]] {
      const Slice bytes = window_.slice(payload);
      // Skipping these records would discard valid data.
      if (!checkAlternativeTypes(context_, message, bytes, options_.alternativeTypes)) {
        return reportFatalError();
      }
      if (!checkUnknownFields(context_, message, bytes)) return reportDecodeError(payload);
    }
    return kContinue;
  }

  // Handles a frame of at least `size` bytes that the buffer does not hold.
  RecordStatus requestFrame(uint64_t size) {
    const uint64_t remaining = getRemainingSize();
    if (size <= remaining) return requestInput(size);
    if (remaining == 0 && !options_.isEndPremature) return kEnd;
    context_.fail(kTruncated, {"the file ends after ", remaining, " of ", size, " bytes of the ",
                               size == kFrameHeaderSize ? "header" : "record",
                               "; it is truncated, or still being written"});
    context_.setMismatch(size, remaining);
    // Another writer may have appended records after the one that stopped here.
    return reportCorruption(Phase::kSearching);
  }

  // If a valid header follows a corrupt payload, its length is trusted, since the payload may
  // contain frames. Otherwise bytes were lost, and the next record may start inside the payload.
  RecordStatus checkNextHeader() {
    const uint64_t frameSize = state_.corruptFrameEnd - getOffset();
    const uint64_t size = std::min(frameSize + kFrameHeaderSize, getRemainingSize());
    if (getBufferedSize() < size) return requestInput(size);
    if (size == frameSize ||
        (size == frameSize + kFrameHeaderSize && isValidFrameHeader(window_.peek(frameSize)))) {
      position_ = frameSize;
      return finishSkip(Phase::kReading);
    }
    state_.phase = Phase::kSearching;
    return kContinue;
  }

  RecordStatus searchHeader() {
    const bool isAtCorruptHeader = getOffset() == state_.corruptOffset && window_.size() > 0;
    position_ = findFrame(window_, isAtCorruptHeader ? 1 : 0);
    if (getBufferedSize() >= kFrameHeaderSize) return finishSkip(Phase::kReading);
    if (getBufferedSize() < getRemainingSize()) return requestInput(kSearchSize);
    position_ = window_.size();
    // A decompression error that has not been reported yet follows as a range of its own.
    return finishSkip(options_.isEndPremature && !state_.isTruncated ? Phase::kReading
                                                                     : Phase::kFinished);
  }

  RecordStatus finishSkip(Phase nextPhase) {
    state_.phase = nextPhase;
    ++state_.recordIndex;
    return kSkipped;
  }

  RecordStatus requestInput(uint64_t size) {
    batch_.requiredSize = size;
    return kNeedsInput;
  }

  COLD RecordStatus reportHeaderMismatch(const uint8_t* header) {
    failCrcMismatch("length", load<uint32_t>(header + 8), maskCrc(extendCrc(0, Bytes(header, 8))));
    return reportCorruption(Phase::kSearching);
  }

  COLD RecordStatus reportPayloadMismatch(uint32_t stored, uint32_t computed, uint32_t length) {
    failCrcMismatch("payload", stored, computed);
    context_.error.reason += concat({", payload length ", formatCount(length, "byte")});
    const uint32_t frameSize = length + kFrameOverhead;
    // A frame that starts inside another corrupt frame is not searched, which keeps time linear.
    const bool isNested =
        getOffset() < std::exchange(state_.corruptFrameEnd, getOffset() + frameSize);
    return isNested ? reportCorruption(Phase::kSkipped, frameSize)
                    : reportCorruption(Phase::kCheckingNextHeader);
  }

  COLD RecordStatus reportDecodeError(Range payload) {
    Error& error = context_.error;
    if (error.code == kLimitExceeded) return reportFatalError();
    // The frame is complete, so a message that ends early does not indicate a truncated file.
    if (error.code == kTruncated) error.code = kInvalidBinary;
    return reportCorruption(Phase::kSkipped, payload.size + kFrameOverhead);
  }

  COLD RecordStatus reportCorruption(Phase nextPhase, uint32_t skippedSize = 0) {
    addRecordContext();
    state_.corruptOffset = getOffset();
    state_.isTruncated = context_.error.code == kTruncated;
    state_.phase = nextPhase;
    position_ += skippedSize;
    return kCorrupt;
  }

  COLD RecordStatus reportFatalError() {
    addRecordContext();
    return kFailed;
  }

  COLD void failCrcMismatch(const char* subject, uint32_t stored, uint32_t computed) {
    context_.fail(kCorruptFile, {subject, " CRC-32C mismatch: stored ", formatCrc(stored),
                                 ", computed ", formatCrc(computed)});
    context_.setMismatch(formatCrc(stored), formatCrc(computed));
  }

  COLD void addRecordContext() {
    Error& error = context_.error;
    error.reason = concat({"record ", state_.recordIndex, ": ", error.reason});
    error.offset = state_.offset + error.offset.value_or(position_);
  }

  [[nodiscard]] uint64_t getOffset() const { return state_.offset + position_; }
  [[nodiscard]] uint32_t getBufferedSize() const { return window_.size() - position_; }
  [[nodiscard]] uint64_t getRemainingSize() const { return options_.endOffset - getOffset(); }

  Context& context_;
  RecordReaderState& state_;
  const RecordReadOptions& options_;
  Window window_;
  WindowedInput input_;
  RecordBatch batch_;
  // The number of buffer bytes that are consumed.
  uint32_t position_ = 0;
};

}  // namespace

RecordBatch readRecordBatch(Context& context, RecordReaderState& state,
                            const RecordReadOptions& options) {
  return BatchReader(context, state, options).readBatch();
}

}  // namespace tensorproto
