#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint/index.h"
#include "checkpoint/plan.h"

// Synchronous drivers of the checkpoint functions, for native callers. js/src/checkpoint has the
// asynchronous drivers. An error in the bytes of one file has its path in `error.file`.
namespace tensorproto::checkpoint {

struct File {
  std::string path;
  // The size when the checkpoint was opened, or nullopt for a shard that is missing.
  std::optional<uint64_t> size;
  // Fills all of `target` from `offset`, or records an error and returns false.
  std::function<bool(Context&, uint64_t offset, std::span<uint8_t> target)> read;
};

// Decompresses raw Snappy data. Returns false if it is invalid or expands to more than `maxSize`.
using SnappyDecompressor = bool (*)(Bytes input, uint64_t maxSize, std::vector<uint8_t>& output);

// The elements of a variable, in row-major order.
struct Values {
  // Numbers as decodeNumbers writes them, or the concatenated strings or serialized variants.
  std::vector<uint8_t> bytes;
  // For strings and variants, the offset of each element in `bytes`, and then the end offset.
  std::vector<uint64_t> offsets;
};

bool readIndex(Context& context, const File& file, SnappyDecompressor decompress, Index& index);

// `shards` is parallel to Index::shardSuffixes. With `settings.keepsValues` false, this validates
// the variable in bounded memory and leaves `values` empty. Variants are not parsed.
bool readVariable(Context& context, const Variable& variable, std::span<const File> shards,
                  ReadSettings settings, Values& values);

}  // namespace tensorproto::checkpoint
