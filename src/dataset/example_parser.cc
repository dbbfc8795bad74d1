#include "dataset/example_parser.h"

#include "base/utf8.h"

namespace tensorproto::dataset {
namespace {

// Returns the end of the field at `from`, or null if it is malformed or a group.
const uint8_t* skipField(const uint8_t* from, const uint8_t* end) {
  uint64_t tag = 0;
  uint64_t size = 0;
  from = readVarint(from, tag, kMaxVarint32Size);
  if (from == nullptr || from > end || tag < 8) return nullptr;
  switch (static_cast<WireType>(tag & 7)) {
    case WireType::kVarint:
      from = readVarint(from, tag);
      break;
    case WireType::kLength:
      from = readVarint(from, size, kMaxVarint32Size);
      break;
    case WireType::kFixed64:
      size = 8;
      break;
    case WireType::kFixed32:
      size = 4;
      break;
    default:
      return nullptr;
  }
  const bool isInRange = from != nullptr && from <= end && size <= static_cast<size_t>(end - from);
  return isInRange ? from + size : nullptr;
}

// The key and the value may have either order. Some writers omit one that is empty.
[[gnu::noinline]] bool readAnyEntry(Bytes entry, Bytes& name, Bytes& value) {
  name = value = {};
  const uint8_t* const end = getEnd(entry);
  for (const uint8_t* from = entry.data(); from < end;) {
    Bytes& field = *from == kFirstFieldTag ? name : value;
    TRY((*from == kFirstFieldTag || *from == kSecondFieldTag) && field.data() == nullptr);
    TRY(readPayload(from, end, field));
    from = getEnd(field);
  }
  return true;
}

[[gnu::always_inline]] inline bool readEntry(Bytes entry, Bytes& name, Bytes& value) {
  const uint8_t* const from = entry.data();
  const uint8_t* const end = getEnd(entry);
  const size_t nameSize = from[1];
  if (from[0] == kFirstFieldTag && nameSize < 0x80 && nameSize + 4 <= entry.size() &&
      from[nameSize + 2] == kSecondFieldTag && readPayload(from + nameSize + 2, end, value) &&
      getEnd(value) == end) [[likely]] {
    name = {from + 2, nameSize};
    return true;
  }
  // The copies keep `name` and `value` in registers.
  Bytes anyName;
  Bytes anyValue;
  TRY(readAnyEntry(entry, anyName, anyValue));
  name = anyName;
  value = anyValue;
  return true;
}

}  // namespace

ExampleParser::ExampleParser(Context& context, Mode mode)
    : context_(context), mode_(mode), buckets_(16, kNoKey) {}

uint32_t& ExampleParser::findBucket(std::string_view name, bool isFeatureList) {
  for (size_t i = hashText(name);; ++i) {
    uint32_t& bucket = buckets_[i & (buckets_.size() - 1)];
    if (bucket == kNoKey) return bucket;
    const Key& key = keys_[bucket];
    if (key.isFeatureList == isFeatureList && isEqualText(key.name, name)) return bucket;
  }
}

COLD uint32_t ExampleParser::addKey(std::string_view name, bool isFeatureList) {
  uint32_t& bucket = findBucket(name, isFeatureList);
  if (bucket != kNoKey) return bucket;
  bucket = keys_.size();
  keys_.push_back({.name = context_.arena.copy(name), .isFeatureList = isFeatureList});
  presentKeys_.push_back(0);
  hasFeatureListKeys_ |= isFeatureList;
  if (4 * keys_.size() > buckets_.size()) {
    buckets_ = std::vector<uint32_t>(4 * buckets_.size(), kNoKey);
    for (uint32_t i = 0; i < keys_.size(); ++i) {
      findBucket(keys_[i].name, keys_[i].isFeatureList) = i;
    }
  }
  return keys_.size() - 1;
}

bool ExampleParser::parse(Bytes record) {
  ++recordId_;
  presentCount_ = 0;
  const bool readsFeatureLists = hasFeatureListKeys_ || mode_ == Mode::kDiscover;
  bool hasMap = false;
  const uint8_t* const end = getEnd(record);
  for (const uint8_t* from = record.data(); from < end;) {
    if (*from == kFirstFieldTag || (*from == kSecondFieldTag && readsFeatureLists)) {
      Bytes map;
      if (!readPayload(from, end, map)) return failNotExample("a field exceeds the record");
      TRY(parseMap(map, *from == kSecondFieldTag));
      from = getEnd(map);
      hasMap = true;
    } else {
      from = skipField(from, end);
      if (from == nullptr) return failNotExample("a field is truncated or has an invalid tag");
    }
  }
  if (hasMap || record.empty() || mode_ == Mode::kSelect) return true;
  return context_.fail(kWrongType, {"expected an Example or a SequenceExample, but the record has "
                                    "only fields that neither defines"});
}

[[gnu::always_inline]] inline void ExampleParser::setValue(uint32_t index, Bytes value) {
  Key& key = keys_[index];
  key.isLastValueEmpty = value.empty();
  if (key.recordId != recordId_) [[likely]] {
    key.recordId = recordId_;
    presentKeys_[presentCount_++] = index;
  } else if (value.empty()) {
    return;
  }
  key.value = value;
}

bool ExampleParser::parseMap(Bytes map, bool isFeatureList) {
  const uint8_t* const end = getEnd(map);
  uint32_t previous = lastKey_;
  Bytes entry;
  for (const uint8_t* from = map.data(); from < end; from = getEnd(entry)) {
    Bytes name;
    Bytes value;
    if (*from != kFirstFieldTag || !readPayload(from, end, entry) || !readEntry(entry, name, value))
        [[unlikely]] {
      return failNotExample("a map entry does not consist of one key and one value");
    }
    uint32_t index = keys_.empty() ? kNoKey : keys_[previous].successor;
    if (index == kNoKey || keys_[index].isFeatureList != isFeatureList ||
        !isEqualText(keys_[index].name, asText(name))) {
      index = findBucket(asText(name), isFeatureList);
      if (index == kNoKey) {
        if (mode_ == Mode::kSelect) continue;
        if (!getUtf16Length(asText(name))) return failNotExample("a key is not UTF-8");
        index = addKey(asText(name), isFeatureList);
      }
      keys_[previous].successor = index;
    }
    setValue(index, value);
    previous = index;
  }
  lastKey_ = previous;
  return true;
}

bool ExampleParser::fail(uint32_t key, ErrorCode code, Fragments reason) {
  context_.fail(code, reason);
  context_.error.path = formatFeaturePath(getName(key), isFeatureList(key));
  return false;
}

bool ExampleParser::failMalformed(uint32_t key) {
  return fail(key, kInvalidBinary,
              {"the value is not a valid ", isFeatureList(key) ? "FeatureList" : "Feature"});
}

bool ExampleParser::failNotExample(std::string_view cause) {
  return context_.fail(kInvalidBinary, {"not a valid Example or SequenceExample: ", cause});
}

COLD std::string formatFeaturePath(std::string_view name, bool isFeatureList) {
  return concat(
      {isFeatureList ? "feature_list" : "feature", "[\"", sanitizeText(name, 200), "\"]"});
}

}  // namespace tensorproto::dataset
