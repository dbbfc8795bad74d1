#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/slice.h"

namespace tensorproto::summary {

// The TensorBoard plugin that defines the layout of a tensor value.
enum class Plugin : uint8_t {
  kScalars,
  kHistograms,
  kText,
  kImages,
  kAudio,
  kPrCurves,
  kHparams,
  kKerasModel,
  kRunMetadata,
  kRunMetadataGraph,
  kOther,
};

inline constexpr std::string_view kScalarsPlugin = "scalars";

// The tags of one run, and the plugin of each: a writer may declare it with a tag's first value
// only. Tags and plugins are indices into one list of names, whose element 0 is the empty name.
//
// The table is an append-only journal plus a hash index of it. A caller that cannot keep the object
// saves what each call appends to the journal, and constructs an equal table from those bytes.
class TagTable {
 public:
  explicit TagTable(Bytes journal = {});

  [[nodiscard]] std::optional<uint32_t> findName(std::string_view name) const {
    const uint32_t index = slots_[findSlot(name)];
    return index == kEmptySlot ? std::nullopt : std::optional(index);
  }
  uint32_t internName(std::string_view name);

  // Returns the index of `pluginName`, or if that is empty, of the first plugin that the tag had.
  uint32_t resolvePlugin(uint32_t tagIndex, std::string_view pluginName) {
    const uint32_t first = entries_[tagIndex].pluginIndex;
    if (pluginName.empty() || isEqualText(pluginName, getName(first))) return first;
    return declarePlugin(tagIndex, pluginName);
  }

  [[nodiscard]] Plugin getPlugin(uint32_t pluginIndex) const {
    return entries_[pluginIndex].plugin;
  }
  // The result is valid until the table changes.
  [[nodiscard]] std::string_view getName(uint32_t index) const {
    const Range name = entries_[index].name;
    return {journal_.text().data() + name.position, name.size};
  }
  [[nodiscard]] uint32_t getNameCount() const { return entries_.size(); }
  [[nodiscard]] Bytes getJournal() const { return asBytes(journal_.text()); }

 private:
  struct Entry {
    // A range of the journal.
    Range name;
    // For a tag.
    uint32_t pluginIndex = 0;
    // For a plugin.
    Plugin plugin = Plugin::kOther;
  };

  static constexpr uint32_t kEmptySlot = UINT32_MAX;

  [[nodiscard]] size_t findSlot(std::string_view name) const {
    const size_t mask = slots_.size() - 1;
    size_t slot = hashText(name) & mask;
    while (slots_[slot] != kEmptySlot && !isEqualText(getName(slots_[slot]), name)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
  uint32_t declarePlugin(uint32_t tagIndex, std::string_view pluginName);
  void appendRecord(uint32_t first, uint32_t second);

  Buffer journal_;
  std::vector<Entry> entries_;
  // An open-addressing hash table of indices into `entries_`.
  std::vector<uint32_t> slots_;
};

}  // namespace tensorproto::summary
