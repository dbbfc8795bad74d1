#include <emscripten/bind.h>

#include "bindings/records_result.h"
#include "bindings/session.h"
#include "records/frame.h"
#include "records/reader.h"
#include "records/snappy.h"

// Each function reads the current input buffer.
namespace tensorproto::bindings {
namespace {

// `types` holds the type to decode, if any, and then its alternatives. `endOffset` is negative if
// it is unknown.
Address readRecords(Address stateAddress, Address types, uint32_t typeCount, bool isTypeDetected,
                    double endOffset, bool isEndPremature) {
  auto& state = at<RecordReaderState>(stateAddress);
  const std::span typeList(&at<const MessageType* const>(types), typeCount);
  const RecordBatch batch = readRecordBatch(
      session.context, state,
      {.type = typeCount == 0 ? nullptr : typeList.front(),
       .isTypeDetected = isTypeDetected,
       .alternativeTypes = typeList.subspan(typeCount == 0 ? 0 : 1),
       .endOffset = endOffset < 0 ? kUnknownEndOffset : static_cast<uint64_t>(endOffset),
       .isEndPremature = isEndPremature});
  auto& result = session.context.arena.make<RecordBatchResult>();
  result = {.messages = Slice(Bytes(reinterpret_cast<const uint8_t*>(batch.messages.data()),
                                    batch.messages.size_bytes())),
            .records = batch.records.data(),
            .recordCount = batch.records.size(),
            .consumedSize = batch.consumedSize,
            .status = static_cast<uint32_t>(batch.status),
            .requiredSize = static_cast<double>(batch.requiredSize),
            .recordIndex = static_cast<double>(state.recordIndex),
            .corruptOffset = static_cast<double>(state.corruptOffset)};
  return toAddress(&result);
}

// Returns -1 if there is none.
double findRecordHeader() {
  Window window(session.context, getHostInput());
  const uint32_t position = findFrame(window);
  return window.size() - position >= kFrameHeaderSize ? position : -1.0;
}

void frameRecords(Address sizes, uint32_t count) {
  Window window(session.context, getHostInput());
  writeFrames(window, {&at<const uint32_t>(sizes), count}, getHostOutput());
}

// Returns 0 on failure.
double getSnappyBlockSize() {
  Window window(session.context, getHostInput());
  return static_cast<double>(readSnappyBlockSize(session.context, window).value_or(0));
}

bool isValidSnappyData() {
  Window window(session.context, getHostInput());
  return validateSnappyData(window, {.position = 0, .size = window.size()}).has_value();
}

bool isSnappyRecordFile() {
  Window window(session.context, getHostInput());
  return startsWithSnappyRecords(window);
}

}  // namespace

EMSCRIPTEN_BINDINGS(records) {
  emscripten::function(
      "readRecords(state, types, typeCount, isTypeDetected, endOffset, isEndPremature)",
      readRecords);
  emscripten::function("findRecordHeader", findRecordHeader);
  emscripten::function("frameRecords(sizes, count)", frameRecords);
  emscripten::function("getSnappyBlockSize", getSnappyBlockSize);
  emscripten::function("isValidSnappyData", isValidSnappyData);
  emscripten::function("isSnappyRecordFile", isSnappyRecordFile);
}

}  // namespace tensorproto::bindings
