#include "bindings/constants/printer.h"
#include "bindings/records_result.h"
#include "records/frame.h"
#include "records/reader.h"
#include "records/snappy.h"

namespace tensorproto::constants {
namespace {

const Section kRecords([] {
  printNumber("FRAME_HEADER_BYTES", kFrameHeaderSize);
  printNumber("FRAME_OVERHEAD_BYTES", kFrameOverhead);
  printNumber("SNAPPY_PREFIX_BYTES", kSnappyPrefixSize);
  printNumber("RECORD_STATE_BYTES", sizeof(RecordReaderState));
  printNumber("RECORD_STATE_OFFSET", offsetof(RecordReaderState, offset));
  printNumber("RECORD_STATE_RECORD_INDEX", offsetof(RecordReaderState, recordIndex));

  using enum RecordStatus;
  printNumber("RECORD_STATUS_NEEDS_INPUT", static_cast<int>(kNeedsInput));
  printNumber("RECORD_STATUS_CORRUPT", static_cast<int>(kCorrupt));
  printNumber("RECORD_STATUS_SKIPPED", static_cast<int>(kSkipped));
  printNumber("RECORD_STATUS_FAILED", static_cast<int>(kFailed));
  printNumber("RECORD_STATUS_END", static_cast<int>(kEnd));

  using bindings::RecordBatchResult;
  printWords("BATCH_RECORDS", offsetof(RecordBatchResult, records));
  printWords("BATCH_RECORD_COUNT", offsetof(RecordBatchResult, recordCount));
  printWords("BATCH_CONSUMED_SIZE", offsetof(RecordBatchResult, consumedSize));
  printWords("BATCH_STATUS", offsetof(RecordBatchResult, status));
  printWords("BATCH_REQUIRED_SIZE", offsetof(RecordBatchResult, requiredSize));
  printWords("BATCH_RECORD_INDEX", offsetof(RecordBatchResult, recordIndex));
  printWords("BATCH_CORRUPT_OFFSET", offsetof(RecordBatchResult, corruptOffset));
});

}  // namespace
}  // namespace tensorproto::constants
