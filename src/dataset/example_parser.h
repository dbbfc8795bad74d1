#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "dataset/feature.h"

namespace tensorproto::dataset {

// Locates the features of serialized Examples and SequenceExamples, without decoding their values.
// As in TensorFlow, keys may have any order, messages may be concatenated, and the last entry of a
// key counts. A feature and a feature list may have the same name.
class ExampleParser {
 public:
  enum class Mode : uint8_t {
    // Skips the keys that addKey() has not added.
    kSelect,
    // Adds every key that occurs, and rejects a record that is evidently another message type.
    kDiscover,
  };

  ExampleParser(Context& context, Mode mode);

  // Returns the key's index. Indices count from 0, in the order in which keys are first added.
  uint32_t addKey(std::string_view name, bool isFeatureList);
  [[nodiscard]] uint32_t getKeyCount() const { return keys_.size(); }
  // The name is allocated in the context's arena.
  [[nodiscard]] std::string_view getName(uint32_t key) const { return keys_[key].name; }
  [[nodiscard]] bool isFeatureList(uint32_t key) const { return keys_[key].isFeatureList; }

  // kPadding bytes after `record` must be readable. The next functions describe this record.
  bool parse(Bytes record);

  // The keys that have an entry, each once.
  [[nodiscard]] std::span<const uint32_t> getPresentKeys() const {
    return {presentKeys_.data(), presentCount_};
  }
  [[nodiscard]] bool hasEntry(uint32_t key) const { return keys_[key].recordId == recordId_; }
  // Returns the serialized Feature or FeatureList, which is empty if the key has no entry.
  // TensorFlow treats an empty Feature, which has no kind, as missing.
  [[nodiscard]] Bytes getValue(uint32_t key) const {
    return hasEntry(key) && !keys_[key].isLastValueEmpty ? keys_[key].value : Bytes();
  }
  // Like getValue(), but ignores empty entries of a repeated key, as tf.io.FixedLenFeature does.
  [[nodiscard]] Bytes getLastNonEmptyValue(uint32_t key) const {
    return hasEntry(key) ? keys_[key].value : Bytes();
  }

  // Records an error about `key`, and returns false.
  COLD bool fail(uint32_t key, ErrorCode code, Fragments reason);
  // Records that a function of feature.h rejected the value of `key`, and returns false.
  COLD bool failMalformed(uint32_t key);

 private:
  static constexpr uint32_t kNoKey = UINT32_MAX;

  struct Key {
    std::string_view name;
    Bytes value = {};
    // The last record that had an entry for this key.
    uint64_t recordId = 0;
    // The key that followed this one most recently. Writers keep their keys in one order.
    uint32_t successor = 0;
    bool isFeatureList = false;
    bool isLastValueEmpty = false;
  };

  bool parseMap(Bytes map, bool isFeatureList);
  void setValue(uint32_t index, Bytes value);
  uint32_t& findBucket(std::string_view name, bool isFeatureList);
  COLD bool failNotExample(std::string_view cause);

  Context& context_;
  Mode mode_;
  std::vector<Key> keys_;
  // An open-addressing hash table of indices into `keys_`.
  std::vector<uint32_t> buckets_;
  std::vector<uint32_t> presentKeys_;
  uint32_t presentCount_ = 0;
  uint32_t lastKey_ = 0;
  uint64_t recordId_ = 1;
  bool hasFeatureListKeys_ = false;
};

// Returns the `path` of an error about a feature: feature["name"] or feature_list["name"].
std::string formatFeaturePath(std::string_view name, bool isFeatureList);

}  // namespace tensorproto::dataset
