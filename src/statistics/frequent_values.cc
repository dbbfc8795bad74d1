#include "statistics/frequent_values.h"

#include <algorithm>
#include <bit>

#include "base/bytes.h"
#include "base/error.h"
#include "statistics/sort_keys.h"

namespace tensorproto::statistics {
namespace {

// A bijection in which every bit of the input affects many bits of the result.
[[gnu::always_inline]] inline uint64_t mixBits(uint64_t bits) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  bits *= kMultiplier;
  bits = (bits ^ (bits >> 32)) * kMultiplier;
  return bits ^ (bits >> 29);
}

// Serialized statistics store this hash, so a change to it needs a new format version.
uint64_t hashValue(std::string_view value) {
  const char* from = value.data();
  size_t size = value.size();
  uint64_t hash = size;
  if (size > 32) {
    // Independent lanes hide the latency of the multiplications.
    uint64_t a = 1;
    uint64_t b = 2;
    uint64_t c = 3;
    for (; size > 32; from += 32, size -= 32) {
      hash = mixBits(hash ^ load<uint64_t>(from));
      a = mixBits(a ^ load<uint64_t>(from + 8));
      b = mixBits(b ^ load<uint64_t>(from + 16));
      c = mixBits(c ^ load<uint64_t>(from + 24));
    }
    hash ^= mixBits(a ^ mixBits(b ^ mixBits(c)));
  }
  for (; size > 8; from += 8, size -= 8) hash = mixBits(hash ^ load<uint64_t>(from));
  return mixBits(hash ^ loadShort(from, size));
}

}  // namespace

void FrequentValues::add(std::string_view value) {
  const auto length = static_cast<uint32_t>(value.size());
  addEntry({.hash = hashValue(value), .count = 1, .weight = 1, .length = length},
           {value.data(), std::min(value.size(), kMaxPrefixSize)});
}

void FrequentValues::merge(const FrequentValues& other) {
  countError_ += other.countError_;
  for (const Entry& entry : other.entries_) addEntry(entry, other.getPrefix(entry));
}

std::string_view FrequentValues::getPrefix(const Entry& entry) const {
  return {prefixes_.data() + entry.prefixOffset, std::min<size_t>(entry.length, kMaxPrefixSize)};
}

uint64_t FrequentValues::findCount(const FrequentValues& other, const Entry& entry) const {
  const uint32_t index = entries_.empty() ? 0 : buckets_[findBucket(entry, other.getPrefix(entry))];
  return index == 0 ? 0 : entries_[index - 1].count;
}

void FrequentValues::addEntry(const Entry& entry, std::string_view prefix) {
  if (2 * entries_.size() >= buckets_.size()) rebuildIndex();
  uint32_t& bucket = buckets_[findBucket(entry, prefix)];
  if (bucket != 0) {
    entries_[bucket - 1].count += entry.count;
    entries_[bucket - 1].weight += entry.weight;
    return;
  }
  entries_.emplace_back(entry).prefixOffset = prefixes_.size();
  prefixes_.append(prefix);
  bucket = entries_.size();
  if (entries_.size() > kCapacity) removeRareEntries();
}

size_t FrequentValues::findBucket(const Entry& entry, std::string_view prefix) const {
  const size_t mask = buckets_.size() - 1;
  for (size_t bucket = entry.hash & mask;; bucket = (bucket + 1) & mask) {
    if (buckets_[bucket] == 0) return bucket;
    const Entry& candidate = entries_[buckets_[bucket] - 1];
    if (candidate.hash == entry.hash && candidate.length == entry.length &&
        isEqualText(getPrefix(candidate), prefix)) {
      return bucket;
    }
  }
}

// Subtracts the median weight, which removes at least half of the entries.
void FrequentValues::removeRareEntries() {
  Keys weights(entries_.size());
  std::ranges::transform(entries_, weights.begin(), &Entry::weight);
  sortKeys(weights);
  const uint64_t decrement = weights[weights.size() / 2];
  countError_ += decrement;
  std::string prefixes;
  size_t keptCount = 0;
  for (Entry entry : entries_) {
    if (entry.weight <= decrement) continue;
    const std::string_view prefix = getPrefix(entry);
    entry.weight -= decrement;
    entry.prefixOffset = prefixes.size();
    prefixes.append(prefix);
    entries_[keptCount++] = entry;
  }
  entries_.resize(keptCount);
  prefixes_.swap(prefixes);
  rebuildIndex();
}

void FrequentValues::rebuildIndex() {
  buckets_.assign(std::max(buckets_.size(), 4 * std::bit_ceil(entries_.size())), 0);
  for (uint32_t index = 0; const Entry& entry : entries_) {
    buckets_[findBucket(entry, getPrefix(entry))] = ++index;
  }
}

COLD void FrequentValues::transfer(Archive& archive) {
  archive.transfer(entries_);
  archive.transfer(prefixes_);
  archive.transfer(countError_);
  if (!archive.isReading() || entries_.empty()) return;
  archive.require(entries_.size() <= kCapacity);
  for (const Entry& entry : entries_) {
    archive.require(entry.prefixOffset + std::min<uint64_t>(entry.length, kMaxPrefixSize) <=
                    prefixes_.size());
  }
  if (archive.isValid()) rebuildIndex();
}

}  // namespace tensorproto::statistics
