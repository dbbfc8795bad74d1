#include <emscripten/bind.h>

#include <array>

#include "bindings/columns.h"
#include "checkpoint/index.h"
#include "checkpoint/write.h"
#include "records/crc32c.h"

// The steps that js/src/checkpoint/bundle-writer.ts drives. Each `crc` is unmasked.
namespace tensorproto::bindings {
namespace {

using namespace checkpoint;

// Returns `crc` extended with the input.
uint32_t extendCheckpointCrc(uint32_t crc) {
  Window window(session.context, getHostInput());
  return extendCrc(crc, window, {.size = window.size()});
}

// Columns: the bytes to store, and the extended CRC.
template <typename Append>
Address createFramingResult(Append append) {
  Buffer& out = createByteBuffer();
  const uint32_t crc = append(out);
  return createColumnsResult(out.text(), std::array{crc});
}

Address encodeCheckpointStringLengths(Address offsets, uint32_t offsetCount, uint32_t crc) {
  return createFramingResult([&](Buffer& out) {
    return appendStringLengths(out, {&at<const uint32_t>(offsets), offsetCount}, crc);
  });
}

Address encodeCheckpointVariantLength(uint32_t length, uint32_t crc) {
  return createFramingResult([&](Buffer& out) { return appendVariantLength(out, length, crc); });
}

Address encodeCheckpointChecksum(uint32_t crc) {
  return createFramingResult([&](Buffer& out) { return appendChecksum(out, crc); });
}

// `names` has the concatenated names. `numbers` has, for each variable, its dtype, shard, offset,
// size, CRC and rank, and its dimensions. The output is the index.
void encodeCheckpointIndex(Address names, Address nameSizes, Address numbers,
                           uint32_t variableCount, uint32_t shardCount) {
  const uint32_t* nameSize = &at<const uint32_t>(nameSizes);
  const double* next = &at<const double>(numbers);
  const auto takeNumber = [&next] { return static_cast<uint64_t>(*next++); };
  Arena& arena = session.context.arena;
  const std::span variables = arena.makeArray<WrittenVariable>(variableCount);
  for (WrittenVariable& variable : variables) {
    variable.name = viewText(names, *nameSize++);
    names += variable.name.size();
    variable.dtype = static_cast<int32_t>(takeNumber());
    variable.shard = takeNumber();
    variable.offset = takeNumber();
    variable.size = takeNumber();
    variable.crc = takeNumber();
    const std::span shape = arena.makeArray<int64_t>(takeNumber());
    for (int64_t& size : shape) size = static_cast<int64_t>(takeNumber());
    variable.shape = shape;
  }
  Buffer& index = createByteBuffer();
  writeIndex(variables, shardCount, index);
  getHostOutput().begin(index.size());
  getHostOutput().write(asBytes(index.text()));
}

Address formatCheckpointShardSuffix(int32_t shardId, int32_t shardCount) {
  return createTextResult(session.context.arena.copy(formatShardSuffix(shardId, shardCount)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(checkpointWriter) {
  emscripten::function("extendCheckpointCrc(crc)", extendCheckpointCrc);
  emscripten::function("encodeCheckpointStringLengths(offsets, offsetCount, crc)",
                       encodeCheckpointStringLengths);
  emscripten::function("encodeCheckpointVariantLength(length, crc)", encodeCheckpointVariantLength);
  emscripten::function("encodeCheckpointChecksum(crc)", encodeCheckpointChecksum);
  emscripten::function(
      "encodeCheckpointIndex(names, nameSizes, numbers, variableCount, shardCount)",
      encodeCheckpointIndex);
  emscripten::function("formatCheckpointShardSuffix(shardId, shardCount)",
                       formatCheckpointShardSuffix);
}

}  // namespace tensorproto::bindings
