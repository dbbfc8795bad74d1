#include "checkpoint/index.h"

#include <algorithm>
#include <map>

#include "base/sort.h"
#include "base/utf8.h"
#include "checkpoint/messages.h"
#include "checkpoint/slice_key.h"
#include "checkpoint/table.h"

namespace tensorproto::checkpoint {
namespace {

// The first value of a V1 checkpoint has a message in field 1, where a header has num_shards.
constexpr uint8_t kV1Tag = 0x0a;
constexpr uint8_t kNumShardsTag = 0x08;

struct SliceEntry {
  std::string_view key;
  StoredSlice stored;
};

std::strong_ordering compareKeys(const SliceEntry& a, const SliceEntry& b) {
  return a.key <=> b.key;
}

template <typename T>
std::span<const T> copyToArena(Arena& arena, const std::vector<T>& items) {
  const std::span copy = arena.makeArray<T>(items.size());
  std::ranges::copy(items, copy.begin());
  return copy;
}

std::string formatShardNumber(int32_t number) {
  std::string digits = concat({number});
  return digits.insert(0, 5 - std::min<size_t>(digits.size(), 5), '0');
}

class IndexParser {
 public:
  IndexParser(Context& context, Index& index) : context_(context), index_(index) {}

  bool parse(std::span<const TableEntry> entries) {
    if (entries.empty() || !entries[0].key.empty()) {
      return context_.fail(kUnsupportedFile,
                           {"LevelDB table is not a checkpoint index: it has no header entry"});
    }
    TRY(parseHeader(entries[0]));
    entries = entries.subspan(1);
    for (const TableEntry& entry : entries) {
      if (!isSliceKey(entry.key)) continue;
      TRY(parseEntry(entry));
      sliceEntries_.push_back({.key = entry.key, .stored = entry_.stored});
    }
    sortBy<compareKeys>(std::span(sliceEntries_));
    index_.variables.reserve(entries.size() - sliceEntries_.size());
    for (const TableEntry& entry : entries) {
      if (isSliceKey(entry.key)) continue;
      TRY(parseEntry(entry));
      addVariable(entry.key);
    }
    return true;
  }

 private:
  bool parseHeader(const TableEntry& entry) {
    if (!entry.value.empty() && entry.value[0] == kV1Tag) {
      return context_.fail(
          kUnsupportedFile,
          {"unsupported V1 checkpoint, from before TensorFlow 0.12; restore it with "
           "tf.compat.v1.train.Saver and save it again, which writes an .index file and data "
           "shards"});
    }
    TRY(parseBundleHeader(context_, entry.value, header_) || failEntry(entry.key));
    if (header_.minConsumer > kFormatVersion) {
      context_.fail(kUnsupportedFile, {"checkpoint requires format version ", header_.minConsumer,
                                       "; this reader implements version ", kFormatVersion});
      return context_.setMismatch(kFormatVersion, header_.minConsumer);
    }
    return !std::ranges::contains(header_.badConsumers, kFormatVersion) ||
           context_.fail(kUnsupportedFile, {"checkpoint lists this reader's format version (",
                                            kFormatVersion, ") in bad_consumers"});
  }

  bool parseEntry(const TableEntry& entry) {
    return parseBundleEntry(context_, entry.value, entry_) || failEntry(entry.key);
  }

  COLD bool failEntry(std::string_view key) {
    return failCorruptIndex(context_,
                            {"entry \"", sanitizeText(key), "\": ", context_.error.reason});
  }

  void addVariable(std::string_view name) {
    const bool isPartitioned = !entry_.extentCounts.empty();
    const std::span slices =
        index_.arena.makeArray<StoredSlice>(isPartitioned ? entry_.extentCounts.size() : 1);
    if (isPartitioned) {
      resolveSlices(name, slices);
    } else {
      slices[0] = registerShard(entry_.stored);
    }
    index_.variables.push_back({.name = name,
                                .dtype = entry_.stored.dtype,
                                .isPartitioned = isPartitioned,
                                .isBigEndian = header_.isBigEndian,
                                .shape = copyToArena(index_.arena, entry_.shape),
                                .slices = slices,
                                .extents = copyToArena(index_.arena, entry_.extents)});
  }

  // The name is compared once for the variable, so the time does not grow as its length times the
  // number of slices.
  void resolveSlices(std::string_view name, std::span<StoredSlice> slices) {
    const std::string prefix = encodeSliceKeyPrefix(name);
    const auto getPrefix = [&](const SliceEntry& each) {
      return each.key.substr(0, prefix.size());
    };
    const auto getSuffix = [&](const SliceEntry& each) { return each.key.substr(prefix.size()); };
    const auto candidates = std::ranges::equal_range(sliceEntries_, prefix, {}, getPrefix);
    std::span<const Extent> extents = entry_.extents;
    for (size_t i = 0; i < slices.size(); ++i) {
      const uint32_t extentCount = entry_.extentCounts[i];
      const std::string suffix = encodeSliceKeySuffix(extents.first(extentCount));
      const auto match = std::ranges::lower_bound(candidates, suffix, {}, getSuffix);
      if (match != candidates.end() && getSuffix(*match) == suffix) {
        slices[i] = registerShard(match->stored);
      }
      slices[i].extentCount = extentCount;
      extents = extents.subspan(extentCount);
    }
  }

  // Replaces the shard_id of `stored` with its index in Index::shardSuffixes.
  StoredSlice registerShard(StoredSlice stored) {
    const auto shardId = static_cast<int32_t>(stored.shard);
    const auto [item, isNew] = shardIndices_.try_emplace(shardId, shardIndices_.size());
    if (isNew) index_.shardSuffixes.push_back(formatShardSuffix(shardId, header_.shardCount));
    stored.shard = item->second;
    return stored;
  }

  Context& context_;
  Index& index_;
  BundleHeader header_;
  // The most recently parsed entry.
  BundleEntry entry_;
  std::vector<SliceEntry> sliceEntries_;
  std::map<int32_t, uint32_t> shardIndices_;
};

}  // namespace

std::string formatShardSuffix(int32_t shardId, int32_t shardCount) {
  return concat({".data-", formatShardNumber(shardId), "-of-", formatShardNumber(shardCount)});
}

bool hasIndexPrefix(Bytes prefix) {
  // The header entry starts with two zero key lengths and the size of its value.
  return prefix.size() >= 4 && prefix[0] == 0 && prefix[1] == 0 && prefix[2] != 0 &&
         prefix[3] == kNumShardsTag;
}

bool checkIndexTruncation(Context& context, Bytes prefix) {
  return !hasIndexPrefix(prefix) ||
         context.fail(kTruncated, {"checkpoint index has no footer; it is truncated or is still "
                                   "being written"});
}

bool parseIndex(Context& context, std::span<const Bytes> blocks, Index& index) {
  std::vector<TableEntry> entries;
  for (const Bytes block : blocks) TRY(parseBlockEntries(context, block, index.arena, entries));
  return IndexParser(context, index).parse(entries);
}

}  // namespace tensorproto::checkpoint
