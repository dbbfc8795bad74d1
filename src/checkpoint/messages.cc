#include "checkpoint/messages.h"

#include "checkpoint/write_table.h"
#include "wire/reader.h"

namespace tensorproto::checkpoint {
namespace {

using enum WireType;

// BundleHeaderProto and VersionDef.
constexpr uint32_t kNumShards = makeTag(1, kVarint);
constexpr uint32_t kEndianness = makeTag(2, kVarint);
constexpr uint32_t kVersion = makeTag(3, kLength);
constexpr uint32_t kProducer = makeTag(1, kVarint);
constexpr uint32_t kMinConsumer = makeTag(2, kVarint);
constexpr uint32_t kBadConsumer = makeTag(3, kVarint);
constexpr uint32_t kPackedBadConsumers = makeTag(3, kLength);
// BundleEntryProto.
constexpr uint32_t kDtype = makeTag(1, kVarint);
constexpr uint32_t kShape = makeTag(2, kLength);
constexpr uint32_t kShardId = makeTag(3, kVarint);
constexpr uint32_t kOffset = makeTag(4, kVarint);
constexpr uint32_t kSize = makeTag(5, kVarint);
constexpr uint32_t kCrc32c = makeTag(6, kFixed32);
constexpr uint32_t kSlice = makeTag(7, kLength);
// TensorShapeProto and TensorSliceProto.
constexpr uint32_t kDim = makeTag(2, kLength);
constexpr uint32_t kDimSize = makeTag(1, kVarint);
constexpr uint32_t kExtent = makeTag(1, kLength);
constexpr uint32_t kExtentStart = makeTag(1, kVarint);
constexpr uint32_t kExtentLength = makeTag(2, kVarint);

// Calls `visit(tag, field)` for each field of the message in `range`, until it returns false.
template <typename Visit>
bool forEachField(Reader& reader, Range range, Visit visit) {
  for (WireField field{.end = range.position}; field.end < range.end();) {
    TRY(reader.read(field.end, range.end(), field) && reader.skipGroup(field, range.end(), 0));
    TRY(visit(makeTag(field.number, field.type), field));
  }
  return true;
}

bool parsePackedInt32(Reader& reader, Range range, std::vector<int32_t>& values) {
  for (uint32_t position = range.position; position < range.end();) {
    const uint8_t* start = reader.peek(position);
    uint64_t value = 0;
    const uint8_t* end = readVarint(start, value);
    if (end == nullptr) return reader.failLongVarint(position);
    values.push_back(static_cast<int32_t>(value));
    position += end - start;
  }
  return true;
}

bool parseVersion(Reader& reader, Range range, BundleHeader& header) {
  return forEachField(reader, range, [&](uint32_t tag, const WireField& field) {
    if (tag == kMinConsumer) header.minConsumer = static_cast<int32_t>(field.value);
    if (tag == kBadConsumer) header.badConsumers.push_back(static_cast<int32_t>(field.value));
    return tag != kPackedBadConsumers ||
           parsePackedInt32(reader, field.payload(), header.badConsumers);
  });
}

bool parseDim(Reader& reader, Range range, int64_t& size) {
  return forEachField(reader, range, [&](uint32_t tag, const WireField& field) {
    if (tag == kDimSize) size = static_cast<int64_t>(field.value);
    return true;
  });
}

bool parseShape(Reader& reader, Range range, std::vector<int64_t>& shape) {
  return forEachField(reader, range, [&](uint32_t tag, const WireField& field) {
    return tag != kDim || parseDim(reader, field.payload(), shape.emplace_back());
  });
}

bool parseExtent(Reader& reader, Range range, Extent& extent) {
  return forEachField(reader, range, [&](uint32_t tag, const WireField& field) {
    if (tag == kExtentStart) extent.start = static_cast<int64_t>(field.value);
    if (tag == kExtentLength) extent.length = static_cast<int64_t>(field.value);
    return true;
  });
}

bool parseSlice(Reader& reader, Range range, BundleEntry& entry) {
  uint32_t& extentCount = entry.extentCounts.emplace_back();
  return forEachField(reader, range, [&](uint32_t tag, const WireField& field) {
    if (tag != kExtent) return true;
    ++extentCount;
    return parseExtent(reader, field.payload(), entry.extents.emplace_back());
  });
}

// Every tag in these messages takes one byte.
void appendField(Buffer& out, uint32_t tag, uint64_t value) {
  out.append(static_cast<char>(tag));
  appendVarint(out, value);
}

void appendNonZeroField(Buffer& out, uint32_t tag, uint64_t value) {
  if (value != 0) appendField(out, tag, value);
}

uint64_t getNonZeroFieldSize(uint64_t value) { return value == 0 ? 0 : 1 + getVarintSize(value); }

}  // namespace

void appendBundleHeader(Buffer& out, uint32_t shardCount) {
  appendField(out, kNumShards, shardCount);
  appendField(out, kVersion, getNonZeroFieldSize(kFormatVersion));
  appendField(out, kProducer, kFormatVersion);
}

void appendBundleEntry(Buffer& out, std::span<const int64_t> shape, const StoredSlice& stored) {
  appendField(out, kDtype, stored.dtype);
  uint64_t shapeSize = 0;
  for (const int64_t size : shape) shapeSize += 2 + getNonZeroFieldSize(size);
  appendField(out, kShape, shapeSize);
  for (const int64_t size : shape) {
    appendField(out, kDim, getNonZeroFieldSize(size));
    appendNonZeroField(out, kDimSize, size);
  }
  appendNonZeroField(out, kShardId, stored.shard);
  appendNonZeroField(out, kOffset, stored.offset);
  appendNonZeroField(out, kSize, stored.size);
  out.append(static_cast<char>(kCrc32c));
  appendFixed(out, stored.checksum);
}

bool parseBundleHeader(Context& context, Bytes bytes, BundleHeader& header) {
  Reader reader(context, Slice(bytes));
  return forEachField(reader, {.size = reader.size()}, [&](uint32_t tag, const WireField& field) {
    if (tag == kNumShards) header.shardCount = static_cast<int32_t>(field.value);
    if (tag == kEndianness) header.isBigEndian = field.value != 0;
    return tag != kVersion || parseVersion(reader, field.payload(), header);
  });
}

bool parseBundleEntry(Context& context, Bytes bytes, BundleEntry& entry) {
  StoredSlice& stored = entry.stored = {.shard = 0};
  entry.shape.clear();
  entry.extents.clear();
  entry.extentCounts.clear();
  Reader reader(context, Slice(bytes));
  return forEachField(reader, {.size = reader.size()}, [&](uint32_t tag, const WireField& field) {
    if (tag == kShape) return parseShape(reader, field.payload(), entry.shape);
    if (tag == kSlice) return parseSlice(reader, field.payload(), entry);
    if (tag == kDtype) stored.dtype = static_cast<int32_t>(field.value);
    if (tag == kShardId) stored.shard = static_cast<uint32_t>(field.value);
    if (tag == kOffset) stored.offset = static_cast<int64_t>(field.value);
    if (tag == kSize) stored.size = static_cast<int64_t>(field.value);
    if (tag == kCrc32c) stored.checksum = static_cast<uint32_t>(field.value);
    return true;
  });
}

}  // namespace tensorproto::checkpoint
