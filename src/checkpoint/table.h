#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/context.h"

// A checkpoint index is a sorted table in LevelDB's format: data blocks of keys and values, a block
// list with the handle of each data block, and a footer with the handle of the block list.
namespace tensorproto::checkpoint {

inline constexpr size_t kFooterSize = 48;
// The last 8 bytes of the footer.
inline constexpr uint64_t kTableMagic = 0xdb4775248b80fb57;

// The byte range of a stored block, including its trailer.
struct BlockHandle {
  uint64_t offset = 0;
  uint64_t size = 0;
};

struct StoredBlock {
  Bytes contents;
  bool isSnappy = false;
};

struct TableEntry {
  std::string_view key;
  Bytes value;
};

bool isTableFooter(Bytes footer);

bool parseFooter(Context& context, Bytes footer, uint64_t fileSize, BlockHandle& blockList);

// Verifies the checksum of the bytes that a handle refers to, and removes the trailer.
bool parseStoredBlock(Context& context, Bytes stored, StoredBlock& block);

// Appends the entries of a decompressed block. `keyArena` owns the keys.
bool parseBlockEntries(Context& context, Bytes contents, Arena& keyArena,
                       std::vector<TableEntry>& entries);

// Parses the decompressed block list. The blocks must be in order, disjoint, and end by
// `endOffset`.
bool parseBlockList(Context& context, Bytes contents, uint64_t endOffset,
                    std::vector<BlockHandle>& handles);

// These record a CORRUPT_FILE error and return false.
COLD bool failCorruptIndex(Context& context, Fragments reason);
COLD bool failInvalidSnappy(Context& context);

}  // namespace tensorproto::checkpoint
