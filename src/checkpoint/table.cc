#include "checkpoint/table.h"

#include <algorithm>
#include <array>

#include "checkpoint/checksum.h"
#include "wire/varint.h"

namespace tensorproto::checkpoint {
namespace {

// One byte for the compression type, and four for the checksum.
constexpr size_t kTrailerSize = 5;

bool consumeVarint(Bytes& bytes, uint64_t& value) {
  std::array<uint8_t, kMaxVarintSize> padded{};
  copyBytes(padded.data(), bytes.first(std::min(bytes.size(), padded.size())));
  const uint8_t* end = readVarint(padded.data(), value);
  TRY(end != nullptr && static_cast<size_t>(end - padded.data()) <= bytes.size());
  bytes = bytes.subspan(end - padded.data());
  return true;
}

// Parses a handle whose block must lie between the offsets `start` and `end`.
bool consumeHandle(Context& context, Bytes& bytes, uint64_t start, uint64_t end,
                   BlockHandle& handle) {
  uint64_t size = 0;
  if (!consumeVarint(bytes, handle.offset) || !consumeVarint(bytes, size)) {
    return failCorruptIndex(context, {"a block handle has an invalid or truncated varint"});
  }
  handle.size = std::min(size, end) + kTrailerSize;
  return (handle.offset >= start && handle.offset <= end && handle.size <= end - handle.offset) ||
         failCorruptIndex(context, {"block handle (offset ", handle.offset, ", size ", size,
                                    ") is outside the valid byte range ", start, " to ", end});
}

// Each key is stored as the length of the prefix that it shares with the previous key, and a
// suffix.
bool splitEntries(Arena& keyArena, Bytes remaining, std::vector<TableEntry>& entries) {
  // TensorFlow stores every 16th key in full. Without a bound, the total size of the keys could be
  // quadratic in the size of the block.
  uint64_t keyCapacity = uint64_t{64} * remaining.size();
  for (std::string_view key; !remaining.empty();) {
    uint64_t prefixSize = 0;
    uint64_t suffixSize = 0;
    uint64_t valueSize = 0;
    TRY(consumeVarint(remaining, prefixSize) && consumeVarint(remaining, suffixSize) &&
        consumeVarint(remaining, valueSize));
    TRY(prefixSize <= key.size() && suffixSize <= remaining.size() &&
        valueSize <= remaining.size() - suffixSize);
    const uint64_t keySize = prefixSize + suffixSize;
    TRY(keySize <= keyCapacity);
    keyCapacity -= keySize;
    uint8_t* nextKey = keyArena.allocate(keySize);
    copyBytes(nextKey, asBytes(key.substr(0, prefixSize)));
    copyBytes(nextKey + prefixSize, remaining.first(suffixSize));
    key = asText(Bytes(nextKey, static_cast<size_t>(keySize)));
    entries.push_back({.key = key, .value = remaining.subspan(suffixSize, valueSize)});
    remaining = remaining.subspan(suffixSize + valueSize);
  }
  return true;
}

}  // namespace

bool isTableFooter(Bytes footer) {
  return footer.size() == kFooterSize && load<uint64_t>(footer.last(8).data()) == kTableMagic;
}

bool parseFooter(Context& context, Bytes footer, uint64_t fileSize, BlockHandle& blockList) {
  const uint64_t end = fileSize - kFooterSize;
  BlockHandle metadata;
  return consumeHandle(context, footer, 0, end, metadata) &&
         consumeHandle(context, footer, 0, end, blockList);
}

bool parseStoredBlock(Context& context, Bytes stored, StoredBlock& block) {
  TRY(verifyChecksum(context, "corrupt checkpoint index: block",
                     load<uint32_t>(stored.last(4).data()),
                     extendCrc(0, stored.first(stored.size() - 4))));
  const uint8_t compression = stored[stored.size() - kTrailerSize];
  block = {.contents = stored.first(stored.size() - kTrailerSize), .isSnappy = compression == 1};
  return compression <= 1 ||
         context.fail(kUnsupportedFile, {"table block has compression type ", compression,
                                         "; expected 0 (none) or 1 (Snappy)"});
}

bool parseBlockEntries(Context& context, Bytes contents, Arena& keyArena,
                       std::vector<TableEntry>& entries) {
  // A block ends with its 32-bit restart offsets, and then their count.
  const uint64_t restartBytes =
      4 + (contents.size() < 4 ? 0 : uint64_t{4} * load<uint32_t>(contents.last(4).data()));
  return (restartBytes <= contents.size() &&
          splitEntries(keyArena, contents.first(contents.size() - restartBytes), entries)) ||
         failCorruptIndex(context,
                          {"entry lengths are invalid for a block of ", contents.size(), " bytes"});
}

bool parseBlockList(Context& context, Bytes contents, uint64_t endOffset,
                    std::vector<BlockHandle>& handles) {
  std::vector<TableEntry> entries;
  TRY(parseBlockEntries(context, contents, context.arena, entries));
  BlockHandle handle;
  for (TableEntry& entry : entries) {
    TRY(consumeHandle(context, entry.value, handle.offset + handle.size, endOffset, handle));
    handles.push_back(handle);
  }
  return true;
}

bool failCorruptIndex(Context& context, Fragments reason) {
  return context.fail(kCorruptFile, {"corrupt checkpoint index: ", concat(reason)});
}

bool failInvalidSnappy(Context& context) {
  return failCorruptIndex(context, {"a compressed block is not valid Snappy data"});
}

}  // namespace tensorproto::checkpoint
