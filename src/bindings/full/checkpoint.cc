#include <emscripten/bind.h>

#include "bindings/columns.h"
#include "checkpoint/checksum.h"
#include "checkpoint/index.h"
#include "checkpoint/plan.h"
#include "checkpoint/table.h"

// The steps that js/src/checkpoint drives. File offsets and element indices cross as doubles.
namespace tensorproto::bindings {
namespace {

using namespace checkpoint;

using ByteColumn = std::vector<uint8_t>;

Bytes viewBytes(Address address, uint32_t size) { return asBytes(viewText(address, size)); }

void appendNumbers(std::vector<double>& column, std::initializer_list<uint64_t> numbers) {
  for (const uint64_t number : numbers) column.push_back(static_cast<double>(number));
}

template <typename T>
void appendBytes(ByteColumn& column, std::span<const T> items) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(items.data());
  column.insert(column.end(), bytes, bytes + items.size_bytes());
}

// JavaScript holds each variable as an opaque record: the Variable, followed by its arrays.
void appendVariableRecord(ByteColumn& column, const Variable& variable) {
  static_assert(sizeof(Variable) % 8 == 0, "the arrays that follow need 8-byte alignment");
  appendBytes(column, std::span(&variable, 1));
  appendBytes(column, variable.shape);
  appendBytes(column, variable.slices);
  appendBytes(column, variable.extents);
}

// Points `items` at the array at `address`, and advances `address` past it.
template <typename T>
void rebindArray(std::span<const T>& items, Address& address) {
  items = {&at<const T>(address), items.size()};
  address += items.size_bytes();
}

Variable viewVariableRecord(Address address) {
  Variable variable = at<const Variable>(address);
  address += sizeof(Variable);
  variable.name = {};
  rebindArray(variable.shape, address);
  rebindArray(variable.slices, address);
  rebindArray(variable.extents, address);
  return variable;
}

// Columns: the offset and size of each block.
Address createHandlesResult(std::span<const BlockHandle> handles) {
  std::vector<double> numbers;
  for (const auto [offset, size] : handles) appendNumbers(numbers, {offset, size});
  return createColumnsResult(numbers);
}

bool isCheckpointFooter(Address footer, uint32_t size) {
  return isTableFooter(viewBytes(footer, size));
}

Address parseCheckpointFooter(Address footer, uint32_t size, double fileSize) {
  BlockHandle handle;
  const bool isValid = parseFooter(session.context, viewBytes(footer, size),
                                   static_cast<uint64_t>(fileSize), handle);
  return isValid ? createHandlesResult({&handle, 1}) : 0;
}

// Columns: the size of the contents, and 1 if they are compressed with Snappy.
Address parseCheckpointBlock(Address stored, uint32_t size) {
  StoredBlock block;
  if (!parseStoredBlock(session.context, viewBytes(stored, size), block)) return 0;
  return createColumnsResult(std::array<uint32_t, 2>{block.contents.size(), block.isSnappy});
}

bool failCheckpointSnappy() { return failInvalidSnappy(session.context); }

Address parseCheckpointBlockList(Address contents, uint32_t size, double endOffset) {
  std::vector<BlockHandle> handles;
  const bool isValid = parseBlockList(session.context, viewBytes(contents, size),
                                      static_cast<uint64_t>(endOffset), handles);
  return isValid ? createHandlesResult(handles) : 0;
}

// Appends the offset, size and CRC of a valid variable that is one array of numbers, which needs no
// further validation if that CRC matches. For any other variable the size is -1.
void appendContiguousRange(std::vector<double>& column, const Variable& variable, ReadPlan& plan) {
  plan.scans.clear();
  plan.axes.clear();
  const bool isContiguous = !variable.isPartitioned &&
                            createReadPlan(session.context, variable, {}, plan) &&
                            plan.header.dtype->isNumeric();
  const StoredSlice& slice = variable.slices[0];
  column.push_back(static_cast<double>(slice.offset));
  column.push_back(isContiguous ? static_cast<double>(slice.size) : -1);
  column.push_back(unmaskCrc(slice.checksum));
}

// `slices` has the address and size of each decompressed block. js/src/checkpoint/read-index.ts
// describes the columns.
Address parseCheckpointIndex(Address slices, uint32_t blockCount) {
  std::vector<Bytes> blocks;
  for (const Slice& slice : std::span(&at<const Slice>(slices), blockCount)) {
    blocks.push_back(slice.bytes());
  }
  Index index;
  if (!parseIndex(session.context, blocks, index)) return 0;

  std::vector<uint32_t> rows;
  ByteColumn names;
  std::vector<double> dimensions;
  std::vector<uint32_t> shards;
  ByteColumn records;
  std::vector<double> ranges;
  ReadPlan plan;
  for (const Variable& variable : index.variables) {
    appendBytes(names, asBytes(variable.name));
    for (const int64_t size : variable.shape) dimensions.push_back(static_cast<double>(size));
    for (const StoredSlice& slice : variable.slices) shards.push_back(slice.shard);
    appendVariableRecord(records, variable);
    appendContiguousRange(ranges, variable, plan);
    const Dtype* dtype = findDtype(variable.dtype);
    rows.insert(rows.end(),
                {dtype == nullptr ? 0U : dtype->number(), variable.isPartitioned ? 1U : 0U,
                 names.size(), dimensions.size(), shards.size(), records.size()});
  }
  std::string suffixLines;
  for (const std::string& suffix : index.shardSuffixes) suffixLines.append(suffix).push_back('\n');
  return createColumnsResult(rows, names, dimensions, shards, records, ranges, suffixLines);
}

// Columns: for each slice its offset, size, element count and first chunk size; and for each slice
// an opaque state, which is its SliceScan followed by its axes.
Address planCheckpointRead(Address record, bool keepsBits, bool keepsValues,
                           bool hasExplicitLimit) {
  const ReadSettings settings{
      .keepsBits = keepsBits, .keepsValues = keepsValues, .hasExplicitLimit = hasExplicitLimit};
  ReadPlan plan;
  if (!createReadPlan(session.context, viewVariableRecord(record), settings, plan)) return 0;
  std::vector<double> numbers;
  ByteColumn states;
  for (size_t i = 0; i < plan.scans.size(); ++i) {
    const SliceScan& scan = plan.scans[i];
    appendNumbers(numbers, {scan.offset, scan.size, scan.elementCount, scan.getChunkSize()});
    appendBytes(states, std::span(&scan, 1));
    appendBytes(states, plan.getAxes(i));
  }
  return createColumnsResult(numbers, states);
}

// `shardSize` is negative for a missing shard.
bool checkCheckpointSliceBounds(Address scan, double shardSize) {
  return checkSliceBounds(
      session.context, at<const SliceScan>(scan),
      shardSize < 0 ? std::nullopt : std::optional(static_cast<uint64_t>(shardSize)));
}

// Scans the input. The one column has the consumed byte and element counts, the next chunk size, 1
// if numbers were written to the output, and then the string ends or the variant ranges.
Address scanCheckpointChunk(Address state) {
  auto& scan = at<SliceScan>(state);
  const uint64_t position = scan.position;
  const uint64_t firstIndex = scan.elementIndex;
  ChunkResult result;
  if (!scanChunk(session.context, scan, getHostInput(), getHostOutput(), result)) return 0;
  std::vector<uint32_t> words = {static_cast<uint32_t>(scan.position - position),
                                 static_cast<uint32_t>(scan.elementIndex - firstIndex),
                                 scan.getChunkSize(), result.isConverted ? 1U : 0U};
  words.insert(words.end(), result.stringEnds.begin(), result.stringEnds.end());
  for (const Range range : result.variantRanges) {
    words.insert(words.end(), {range.position, range.size});
  }
  return createColumnsResult(words);
}

// Columns: the target index and the element count of each run.
Address listCheckpointRuns(Address state, uint32_t size, double firstIndex, double count) {
  const std::span axes(&at<const SliceAxis>(state + sizeof(SliceScan)),
                       (size - sizeof(SliceScan)) / sizeof(SliceAxis));
  std::vector<double> numbers;
  for (const ScatterRun run :
       listScatterRuns(axes, static_cast<uint64_t>(firstIndex), static_cast<uint64_t>(count))) {
    appendNumbers(numbers, {run.targetIndex, run.count});
  }
  return createColumnsResult(numbers);
}

}  // namespace

EMSCRIPTEN_BINDINGS(checkpoint) {
  emscripten::function("isCheckpointFooter(footer, size)", isCheckpointFooter);
  emscripten::function("parseCheckpointFooter(footer, size, fileSize)", parseCheckpointFooter);
  emscripten::function("parseCheckpointBlock(stored, size)", parseCheckpointBlock);
  emscripten::function("failCheckpointSnappy", failCheckpointSnappy);
  emscripten::function("parseCheckpointBlockList(contents, size, endOffset)",
                       parseCheckpointBlockList);
  emscripten::function("parseCheckpointIndex(slices, blockCount)", parseCheckpointIndex);
  emscripten::function("planCheckpointRead(record, keepsBits, keepsValues, hasExplicitLimit)",
                       planCheckpointRead);
  emscripten::function("checkCheckpointSliceBounds(scan, shardSize)", checkCheckpointSliceBounds);
  emscripten::function("scanCheckpointChunk(state)", scanCheckpointChunk);
  emscripten::function("listCheckpointRuns(state, size, firstIndex, count)", listCheckpointRuns);
}

}  // namespace tensorproto::bindings
