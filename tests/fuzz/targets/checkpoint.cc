// The input is tried as a checkpoint index, as one data block of an index, as the stored bytes of a
// variable, and as a list of slices.
#include <algorithm>

#include "checkpoint/reader.h"
#include "checkpoint/table.h"
#include "fuzz/support/checksum.h"
#include "fuzz/support/target.h"
#include "support/test_call_context.h"
#include "support/wire.h"
#include "wire/varint.h"

namespace tensorproto::test::fuzz::checkpoint_target {
namespace {

using namespace checkpoint;

constexpr int32_t kUint8 = 4;
constexpr int32_t kString = 7;
constexpr int32_t kVariant = 21;

// `bytes` must outlive the file. A read outside it is a finding.
File createFile(std::string_view bytes) {
  return {.path = "file",
          .size = bytes.size(),
          .read = [bytes](Context&, uint64_t offset, std::span<uint8_t> target) {
            check(offset <= bytes.size() && target.size() <= bytes.size() - offset);
            copyBytes(target.data(), asBytes(bytes.substr(offset, target.size())));
            return true;
          }};
}

// Reads and validates `variable`, with `shard` as every shard. Both must have the same outcome.
std::optional<Values> readAndValidate(const Variable& variable, std::string_view shard,
                                      size_t shardCount = 1) {
  const std::vector<File> shards(shardCount, createFile(shard));
  TestCallContext call;
  call.context.limits.maxTensorBytes = 1 << 24;
  Values values;
  const bool isValid = readVariable(call.context, variable, shards,
                                    {.keepsValues = false, .hasExplicitLimit = true}, values);
  check(values.bytes.empty());
  check(readVariable(call.context, variable, shards, {.hasExplicitLimit = true}, values) ==
        isValid);
  if (isValid) return values;
  checkError(call.context.error);
  return std::nullopt;
}

void checkIndex(const Index& index, std::string_view shard) {
  for (const Variable& variable : index.variables) {
    readAndValidate(variable, shard, index.shardSuffixes.size());
  }
}

void checkIndexFile(std::string_view input) {
  TestCallContext call;
  Index index;
  const auto rejectSnappy = [](Bytes, uint64_t, std::vector<uint8_t>&) { return false; };
  if (readIndex(call.context, createFile(input), rejectSnappy, index)) {
    checkIndex(index, input);
  } else {
    checkError(call.context.error);
  }
}

// A mutation rarely has a valid block checksum, so this bypasses the checksum.
void checkDataBlock(std::string_view contents, std::string_view shard) {
  TestCallContext call(contents);
  Index index;
  const Bytes block = call.resident();
  if (parseIndex(call.context, {&block, 1}, index)) {
    checkIndex(index, shard);
  } else {
    checkError(call.context.error);
  }
  std::vector<BlockHandle> handles;
  if (!parseBlockList(call.context, block, shard.size(), handles)) checkError(call.context.error);
}

// In a small index, the only data block ends at the metadata block, whose offset starts the footer.
std::string_view getFirstBlock(std::string_view input) {
  constexpr uint64_t kTrailerSize = 5;
  if (input.size() < kFooterSize) return input;
  uint64_t end = 0;
  readVarint(asBytes(input).last(kFooterSize).data(), end);
  return input.substr(0, std::min<uint64_t>(end - kTrailerSize, input.size()));
}

// Elements as TensorFlow stores them.
struct StoredElements {
  Wire bytes;
  // The checksum covers lengths as fixed-width integers, although they are stored as varints.
  Wire checksumInput;

  void appendLength(size_t length, size_t width) {
    bytes.rawVarint(length);
    checksumInput.rawFixed(length, width);
  }
  void append(std::string_view segment) {
    bytes.raw(segment);
    checksumInput.raw(segment);
  }
  void appendChecksum() { append(Wire().rawFixed(computeReferenceChecksum(checksumInput), 4)); }
};

StoredElements storeElements(int32_t dtype, std::span<const std::string_view> elements) {
  StoredElements stored;
  if (dtype == kString) {
    for (const std::string_view element : elements) stored.appendLength(element.size(), 4);
    stored.appendChecksum();
  }
  for (const std::string_view element : elements) {
    if (dtype == kVariant) stored.appendLength(element.size(), 8);
    stored.append(element);
    if (dtype == kVariant) stored.appendChecksum();
  }
  return stored;
}

std::optional<Values> readVector(int32_t dtype, int64_t count, std::string_view bytes,
                                 uint32_t checksum) {
  const StoredSlice slice{.size = std::ssize(bytes), .shard = 0, .checksum = checksum};
  return readAndValidate(
      {.name = "v", .dtype = dtype, .shape = {&count, 1}, .slices = {&slice, 1}, .extents = {}},
      bytes);
}

void checkElements(std::string_view input, int32_t dtype) {
  std::vector<std::string_view> elements;
  std::string expectedBytes;
  std::vector<uint64_t> expectedOffsets = {0};
  for (std::string_view remaining = input; !remaining.empty() && elements.size() < 8;) {
    expectedBytes += elements.emplace_back(takeLine(remaining));
    expectedOffsets.push_back(expectedBytes.size());
  }
  const StoredElements stored = storeElements(dtype, elements);
  const std::string_view bytes = stored.bytes.str();
  const uint32_t checksum = computeReferenceChecksum(stored.checksumInput);
  const std::optional values = readVector(dtype, std::ssize(elements), bytes, checksum);
  check(values && asText(values->bytes) == expectedBytes && values->offsets == expectedOffsets);
  if (input.empty()) return;
  const auto choice = static_cast<uint8_t>(input.back());
  const std::string_view truncated = bytes.substr(0, bytes.size() - 1 - (choice % bytes.size()));
  check(!readVector(dtype, std::ssize(elements), truncated, checksum));
  readVector(dtype, choice, input, checksum);
}

// The first byte selects a dtype, and the others are its numbers, with a valid checksum.
void checkNumbers(std::string_view input) {
  const Dtype* dtype = input.empty() ? nullptr : findDtype(input[0] & 63);
  if (dtype == nullptr || !dtype->isNumeric()) return;
  const size_t elementSize = size_t{dtype->width()} * dtype->componentCount;
  const size_t count = (input.size() - 1) / elementSize;
  const std::string_view bytes = input.substr(1, count * elementSize);
  const std::optional values = readVector(dtype->number(), static_cast<int64_t>(count), bytes,
                                          computeReferenceChecksum(bytes));
  check(values ? values->bytes.size() == count * getResultElementSize(*dtype, {})
               : dtype->bits < 8);
}

// Each byte is a slice of a 4 x 4 variable whose elements equal their indices. The variable is
// valid exactly if the slices cover each element once.
void checkSlices(std::string_view input) {
  constexpr std::array<int64_t, 2> kShape = {4, 4};
  std::vector<StoredSlice> slices;
  std::vector<Extent> extents;
  std::string shard;
  for (const uint8_t byte : asBytes(input.substr(0, 16))) {
    const auto addExtent = [&](int bits) {
      const int64_t start = bits & 3;
      return extents.emplace_back(start, std::min<int64_t>(((bits >> 2) & 3) + 1, 4 - start));
    };
    const Extent rows = addExtent(byte);
    const Extent columns = addExtent(byte >> 4);
    std::string elements;
    for (int64_t i = 0; i < rows.length * columns.length; ++i) {
      const int64_t row = rows.start + (i / columns.length);
      elements += static_cast<char>((4 * row) + columns.start + (i % columns.length));
    }
    slices.push_back({.offset = std::ssize(shard),
                      .size = std::ssize(elements),
                      .shard = 0,
                      .checksum = computeReferenceChecksum(elements),
                      .dtype = kUint8,
                      .extentCount = 2});
    shard += elements;
    if (shard.size() >= 16) break;
  }
  const std::optional values = readAndValidate({.name = "v",
                                                .dtype = kUint8,
                                                .isPartitioned = true,
                                                .shape = kShape,
                                                .slices = slices,
                                                .extents = extents},
                                               shard);
  std::ranges::sort(shard);
  const bool isPartition = shard.size() == 16 && std::ranges::adjacent_find(shard) == shard.end();
  check(isPartition ? values && asText(values->bytes) == shard : !values);
}

void runTarget(std::string_view input) {
  checkIndexFile(input);
  checkDataBlock(input, input);
  checkDataBlock(getFirstBlock(input), input);
  checkElements(input, kString);
  checkElements(input, kVariant);
  checkNumbers(input);
  checkSlices(input);
}

const Target kTarget("checkpoint", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::checkpoint_target
