#include "summary/tag_table.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace tensorproto::summary {
namespace {

// In the order of Plugin.
constexpr auto kPluginNames = std::to_array<std::string_view>(
    {kScalarsPlugin, "histograms", "text", "images", "audio", "pr_curves", "hparams",
     "graph_keras_model", "graph_run_metadata", "graph_run_metadata_graph"});

// A journal record is two 32-bit words: a tag index and its plugin index, or kNameRecord and the
// size of the name that follows.
constexpr uint32_t kNameRecord = UINT32_MAX;
constexpr size_t kRecordSize = 8;
constexpr size_t kInitialSlotCount = 64;

}  // namespace

COLD TagTable::TagTable(Bytes journal) : entries_(1), slots_(kInitialSlotCount, kEmptySlot) {
  slots_[findSlot("")] = 0;
  while (!journal.empty()) {
    const auto first = load<uint32_t>(journal.data());
    const auto second = load<uint32_t>(journal.data() + 4);
    journal = journal.subspan(kRecordSize);
    if (first == kNameRecord) {
      internName(asText(journal.first(second)));
      journal = journal.subspan(second);
    } else {
      declarePlugin(first, getName(second));
    }
  }
}

uint32_t TagTable::internName(std::string_view name) {
  if (const auto index = findName(name)) return *index;
  appendRecord(kNameRecord, name.size());
  const auto pluginNumber = std::ranges::find(kPluginNames, name) - kPluginNames.begin();
  entries_.push_back({.name = {.position = static_cast<uint32_t>(journal_.size()),
                               .size = static_cast<uint32_t>(name.size())},
                      .plugin = static_cast<Plugin>(pluginNumber)});
  journal_.append(name);
  const bool isFull = 2 * entries_.size() > slots_.size();
  if (isFull) slots_.assign(2 * slots_.size(), kEmptySlot);
  for (uint32_t i = isFull ? 0 : getNameCount() - 1; i < getNameCount(); ++i) {
    slots_[findSlot(getName(i))] = i;
  }
  return getNameCount() - 1;
}

COLD uint32_t TagTable::declarePlugin(uint32_t tagIndex, std::string_view pluginName) {
  const uint32_t pluginIndex = internName(pluginName);
  if (entries_[tagIndex].pluginIndex == 0) {
    entries_[tagIndex].pluginIndex = pluginIndex;
    appendRecord(tagIndex, pluginIndex);
  }
  return pluginIndex;
}

COLD void TagTable::appendRecord(uint32_t first, uint32_t second) {
  const std::array words{first, second};
  journal_.append({reinterpret_cast<const char*>(words.data()), kRecordSize});
}

}  // namespace tensorproto::summary
