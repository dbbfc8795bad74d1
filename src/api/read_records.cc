#include <fstream>

#include "api/call.h"
#include "api/decompressor.h"
#include "api/file_error.h"
#include "api/span_input.h"
#include "records/reader.h"

namespace tensorproto {
namespace api {

using Record = std::vector<std::byte>;

// Drives readRecordBatch().
class RecordCursor {
 public:
  RecordCursor(std::streambuf& stream, const RecordReaderOptions& options)
      : options_(options), source_(stream, options.limits) {
    context_.limits = options.limits;
    context_.input = &input_;
  }

  // Returns nothing at the end of the file.
  Result<std::optional<Record>> readNext() {
    ByteQueue& buffer = source_.output();
    while (batch_.records.empty()) {
      buffer.consume(batch_.consumedSize);
      if (batch_.status == RecordStatus::kEnd) return std::nullopt;
      if (!handleStatus()) return takeError(context_);
      context_.reset();
      input_ = SpanInput(buffer.bytes().first(std::min<size_t>(buffer.size(), UINT32_MAX - 1)));
      batch_ = readRecordBatch(context_, state_, readOptions_);
    }
    const Range range = batch_.records.front();
    batch_.records = batch_.records.subspan(1);
    return Record(std::from_range,
                  std::as_bytes(buffer.bytes().subspan(range.position, range.size)));
  }

 private:
  bool handleStatus() {
    switch (batch_.status) {
      case RecordStatus::kNeedsInput:
        if (!source_.fillOutput(batch_.requiredSize)) {
          readOptions_.endOffset = state_.offset + source_.output().size();
          readOptions_.isEndPremature = source_.error().has_value();
        }
        return true;
      case RecordStatus::kCorrupt:
        if (context_.error.code == kTruncated && source_.error()) {
          const std::optional offset = context_.error.offset;
          context_.error = *source_.error();
          context_.error.reason.insert(0, concat({"record ", state_.recordIndex, ": "}));
          context_.error.offset = offset;
        }
        skippedError_ = context_.error;
        return options_.onSkipped && skippedError_.code != kLimitExceeded;
      case RecordStatus::kSkipped:
        options_.onSkipped({.recordIndex = state_.recordIndex - 1,
                            .offset = state_.corruptOffset,
                            .size = state_.offset - state_.corruptOffset,
                            .error = skippedError_});
        return true;
      default:
        return batch_.status != RecordStatus::kFailed;
    }
  }

  const RecordReaderOptions& options_;
  Decompressor source_;
  Context context_;
  SpanInput input_;
  RecordReaderState state_;
  RecordReadOptions readOptions_;
  RecordBatch batch_;
  Error skippedError_;
};

namespace {

// Creates `cursor` on the first call.
Result<std::optional<Record>> readNextRecord(std::optional<RecordCursor>& cursor,
                                             std::istream& stream,
                                             const RecordReaderOptions& options) {
  return catchOutOfMemory([&] -> Result<std::optional<Record>> {
    try {
      if (!cursor) {
        Context context;
        if (!setLimits(context, options.limits)) return takeError(context);
        if (!stream) return createError(kUnreadableFile, {"the stream is in a failed state"});
        cursor.emplace(*stream.rdbuf(), options);
      }
      return cursor->readNext();
    } catch (const std::ios_base::failure& failure) {
      return createError(kUnreadableFile, {"cannot read: ", failure.code().message()});
    }
  });
}

}  // namespace
}  // namespace api

using namespace api;

RecordSequence readRecords(std::istream& stream, RecordReaderOptions options) {
  std::optional<RecordCursor> cursor;
  for (;;) {
    Result<std::optional<Record>> record = readNextRecord(cursor, stream, options);
    if (!record) co_yield std::unexpected(record.error());
    if (!record || !*record) co_return;
    co_yield std::move(**record);
  }
}

RecordSequence readRecords(std::filesystem::path path, RecordReaderOptions options) {
  errno = 0;
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    co_yield std::unexpected(createFileError("open", path));
    co_return;
  }
  if (options.onSkipped) {
    options.onSkipped = [&path, onSkipped = options.onSkipped](SkippedRange range) {
      range.error.file = path.string();
      onSkipped(range);
    };
  }
  for (Result<Record>&& record : readRecords(stream, std::move(options))) {
    if (!record) record.error().file = path.string();
    co_yield std::move(record);
  }
}

}  // namespace tensorproto
