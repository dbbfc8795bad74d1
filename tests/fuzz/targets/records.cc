// The input is a TFRecord file of Examples.
#include "fuzz/support/checksum.h"
#include "fuzz/support/target.h"
#include "records/frame.h"
#include "records/reader.h"
#include "records/snappy.h"
#include "support/core.h"
#include "support/wire.h"

namespace tensorproto::test::fuzz::records_target {
namespace {

constexpr const char* kExample = "tensorflow.Example";

bool hasMatchingCrc(std::string_view bytes, size_t size) {
  return computeReferenceChecksum(bytes.substr(0, size)) == load<uint32_t>(&bytes[size]);
}

// The reference parser: returns the payload if `bytes` starts with a valid frame.
std::optional<std::string_view> parseFrame(std::string_view bytes) {
  if (bytes.size() < 16 || !hasMatchingCrc(bytes, 8)) return std::nullopt;
  const auto size = load<uint64_t>(bytes.data());
  if (size > bytes.size() - 16 || !hasMatchingCrc(bytes.substr(12), size)) return std::nullopt;
  return bytes.substr(12, size);
}

// Reads `file` to its end, and checks that its records and skipped ranges cover it exactly. The
// buffer grows in multiples of `chunkSize`. Returns the end offset of each record and range.
std::vector<uint64_t> readFile(std::string_view file, RecordReadOptions options, size_t chunkSize) {
  std::vector<uint64_t> boundaries;
  RecordReaderState state;
  size_t bufferEnd = 0;
  size_t position = 0;
  for (;;) {
    const size_t bufferStart = state.offset;
    TestCallContext call(file.substr(bufferStart, bufferEnd - bufferStart));
    const RecordBatch batch = readRecordBatch(call.context, state, options);
    check(state.offset == bufferStart + batch.consumedSize && state.offset <= bufferEnd);
    for (size_t i = 0; i < batch.records.size(); ++i) {
      const std::optional payload = parseFrame(file.substr(position));
      const Range range = batch.records[i];
      check(payload && bufferStart + range.position == position + 12 &&
            range.size == payload->size());
      const std::string_view record = file.substr(position + 12, range.size);
      if (options.type != nullptr) {
        const MessageRef message(*options.type, batch.messages[i].slots);
        check(core::encodeMessage(call, message).value == core::reencode(kExample, record).value,
              {record});
      }
      boundaries.push_back(position += range.size + 16);
    }
    switch (batch.status) {
      case RecordStatus::kContinue:
        break;
      case RecordStatus::kNeedsInput: {
        const uint64_t requiredEnd = state.offset + batch.requiredSize;
        check(requiredEnd > bufferEnd && options.endOffset > bufferEnd);
        if (requiredEnd > file.size()) options.endOffset = file.size();
        bufferEnd = std::min(file.size(), (requiredEnd + chunkSize - 1) / chunkSize * chunkSize);
        break;
      }
      case RecordStatus::kCorrupt: {
        checkError(call.context.error);
        const std::optional payload = parseFrame(file.substr(position));
        check(!payload || call.context.error.code == kWrongType ||
              (options.type != nullptr && !core::reencode(kExample, *payload).value));
        break;
      }
      case RecordStatus::kSkipped:
        check(state.corruptOffset == position && state.offset > position);
        boundaries.push_back(position = state.offset);
        break;
      case RecordStatus::kFailed:
        checkError(call.context.error);
        check(call.context.error.code == kLimitExceeded || options.isTypeDetected);
        return boundaries;
      case RecordStatus::kEnd:
        check(position == file.size() && state.recordIndex == boundaries.size());
        return boundaries;
    }
  }
}

// Every mutation invalidates a checksum, so this recomputes the checksums, and compares the result
// with that of writeFrames(). A last record that is too long keeps its length, with a valid CRC.
std::string repairChecksums(std::string_view input) {
  Wire file;
  const auto appendWithCrc = [&](std::string_view bytes) {
    file.raw(bytes).rawFixed(computeReferenceChecksum(bytes), 4);
  };
  std::string records;
  std::vector<uint32_t> sizes;
  while (input.size() >= 16 && load<uint64_t>(input.data()) <= input.size() - 16) {
    const std::string_view record = input.substr(12, load<uint64_t>(input.data()));
    appendWithCrc(input.substr(0, 8));
    appendWithCrc(record);
    records += record;
    sizes.push_back(record.size());
    input.remove_prefix(record.size() + 16);
  }
  TestCallContext call(records);
  Window window(call.context, call.external());
  writeFrames(window, sizes, call);
  check(call.output() == file.str());
  if (input.size() >= 12) appendWithCrc(input.substr(0, 8));
  return file.raw(input.substr(std::min<size_t>(12, input.size()))).str();
}

void checkSnappyFraming(std::string_view input) {
  TestCallContext call(input);
  Window window(call.context, call.external());
  const std::optional size = validateSnappyData(window, {.position = 0, .size = window.size()});
  check(!size || *size < 22 * input.size());
  check(!startsWithSnappyRecords(window) || input.size() > kSnappyPrefixSize + 2);
  if (!readSnappyBlockSize(call.context, window)) checkError(call.context.error);
}

void runTarget(std::string_view input) {
  // The result depends neither on the chunk size nor on whether the file size is known.
  check(readFile(input, {}, 1) == readFile(input, {.endOffset = input.size()}, 1 << 20));
  const std::array alternativeTypes = {&core::getType("tensorflow.SequenceExample")};
  readFile(repairChecksums(input),
           {.type = &core::getType(kExample),
            .isTypeDetected = input.size() % 2 == 0,
            .alternativeTypes = alternativeTypes},
           4096);
  checkSnappyFraming(input);
}

const Target kTarget("records", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::records_target
