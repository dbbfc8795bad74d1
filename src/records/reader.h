#pragma once

#include <cstdint>
#include <span>

#include "message/message.h"

// A resumable TFRecord reader that does no I/O. The caller holds a RecordReaderState and a buffer
// of decompressed bytes that starts at `state.offset`, and repeats these steps:
//
//   1. Set `context.input` to the buffer, which may be empty, and call readRecordBatch().
//   2. Use `records` and `messages`, which are valid with every status.
//   3. Drop `consumedSize` bytes from the front of the buffer, and act on `status`.
namespace tensorproto {

inline constexpr uint64_t kUnknownEndOffset = UINT64_MAX;

// Trivially copyable. All zeros is the start of a file.
struct RecordReaderState {
  enum class Phase : uint8_t { kReading, kCheckingNextHeader, kSearching, kSkipped, kFinished };

  // The file offset of the first byte that is not consumed.
  uint64_t offset = 0;
  // The index of the next record. Each corrupt range counts as one record.
  uint64_t recordIndex = 0;
  // The start of the most recent corrupt range.
  uint64_t corruptOffset = 0;
  // The end of the most recent frame with a payload CRC mismatch.
  uint64_t corruptFrameEnd = 0;
  Phase phase = Phase::kReading;
  // Whether the most recent corrupt range was reported as kTruncated.
  bool isTruncated = false;
};

struct RecordReadOptions {
  // The type to decode, or null to verify the checksums only.
  const MessageType* type = nullptr;
  // Whether `type` was detected from a sample. A record that contradicts it is then an error.
  bool isTypeDetected = false;
  // With `isTypeDetected`, the other types that match the sample.
  std::span<const MessageType* const> alternativeTypes = {};
  // The decompressed file size. It must be set once the buffer reaches the end of the file.
  uint64_t endOffset = kUnknownEndOffset;
  // Whether decompression failed at `endOffset`. The reader then reports kTruncated even between
  // two records, and the caller substitutes the decompression error.
  bool isEndPremature = false;
};

enum class RecordStatus : uint8_t {
  // The batch is full. Call again.
  kContinue,
  // Extend the buffer to at least `requiredSize` bytes, or to the end of the file.
  kNeedsInput,
  // `context.error` describes record `state.recordIndex`. Stop, or call again to skip it.
  kCorrupt,
  // Follows kCorrupt: record `state.recordIndex - 1` was skipped, which is the range from
  // `state.corruptOffset` to `state.offset`. Call again.
  kSkipped,
  // `context.error` describes record `state.recordIndex`, which cannot be skipped.
  kFailed,
  kEnd,
};

struct RecordBatch {
  // The payloads, as ranges of the buffer.
  std::span<const Range> records;
  // One message for each record, if there is a `type`. Its bytes fields refer to the buffer.
  std::span<const Value> messages;
  uint32_t consumedSize = 0;
  // At most `limits.maxMessageBytes` plus 28 bytes of framing, or 64 KiB.
  uint64_t requiredSize = 0;
  RecordStatus status = RecordStatus::kContinue;
};

// Reads up to 256 records. An error's reason starts with "record N: ", and it has a file offset.
RecordBatch readRecordBatch(Context& context, RecordReaderState& state,
                            const RecordReadOptions& options);

}  // namespace tensorproto
