#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "statistics/archive.h"

namespace tensorproto::statistics {

// Counts strings exactly up to kCapacity distinct values, and as a Misra-Gries summary beyond that.
// A long value is identified by its length, its prefix and a 64-bit hash.
class FrequentValues {
 public:
  static constexpr size_t kCapacity = 2048;
  static constexpr size_t kMaxPrefixSize = 128;

  struct Entry {
    uint64_t hash = 0;
    // The occurrences since the entry was created. The true count is at most getCountError() more.
    uint64_t count = 0;
    // `count`, less the decrements since the entry was created.
    uint64_t weight = 0;
    uint32_t length = 0;
    uint32_t prefixOffset = 0;
  };

  void add(std::string_view value);
  void merge(const FrequentValues& other);
  void transfer(Archive& archive);

  [[nodiscard]] std::span<const Entry> getEntries() const { return entries_; }
  [[nodiscard]] std::string_view getPrefix(const Entry& entry) const;
  // Returns the count of a value of `other`, which is 0 if this summary lacks it.
  [[nodiscard]] uint64_t findCount(const FrequentValues& other, const Entry& entry) const;
  // It is 0 while the counts are exact, and at most 2 / kCapacity of the values.
  [[nodiscard]] uint64_t getCountError() const { return countError_; }

 private:
  void addEntry(const Entry& entry, std::string_view prefix);
  [[nodiscard]] size_t findBucket(const Entry& entry, std::string_view prefix) const;
  void removeRareEntries();
  void rebuildIndex();

  std::vector<Entry> entries_;
  std::string prefixes_;
  // An open-addressing hash table. A bucket holds 1 + an index into `entries_`, or 0.
  std::vector<uint32_t> buckets_;
  uint64_t countError_ = 0;
};

}  // namespace tensorproto::statistics
