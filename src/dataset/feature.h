#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"
#include "wire/varint.h"
#include "wire/wire_type.h"

// Reads the values of a serialized Feature or FeatureList as tf.io.parse_example does. That differs
// from a protobuf parser in one way: only the first list of a Feature counts, and only the first
// run of a packed list.
//
// kPadding bytes after every input must be readable. A function returns false or nullopt for
// malformed input, and records no error.
namespace tensorproto::dataset {

// The values are the field numbers in Feature.
enum class FeatureKind : uint8_t { kNone, kBytes, kFloat, kInt64 };

// Returns "string", "float32" or "int64".
std::string_view getDtypeName(FeatureKind kind);

struct Feature {
  FeatureKind kind = FeatureKind::kNone;
  // The serialized BytesList, FloatList or Int64List.
  Bytes list;
};

inline constexpr uint8_t kFirstFieldTag = makeTag(1, WireType::kLength);
inline constexpr uint8_t kSecondFieldTag = makeTag(2, WireType::kLength);

// Reads the length-delimited field whose one-byte tag is at `from`. Returns false if it exceeds
// `end`.
[[gnu::always_inline]] inline bool readPayload(const uint8_t* from, const uint8_t* end,
                                               Bytes& payload) {
  uint64_t size = 0;
  const uint8_t* start = readVarint(from + 1, size, kMaxVarint32Size);
  TRY(start != nullptr && start <= end && size <= static_cast<size_t>(end - start));
  payload = {start, static_cast<size_t>(size)};
  return true;
}

inline const uint8_t* getEnd(Bytes bytes) { return bytes.data() + bytes.size(); }

[[gnu::always_inline]] inline bool readFeature(Bytes serialized, Feature& feature) {
  feature = {};
  if (serialized.empty()) return true;
  const uint8_t tag = serialized[0];
  TRY(tag == kFirstFieldTag || tag == kSecondFieldTag || tag == makeTag(3, WireType::kLength));
  feature.kind = static_cast<FeatureKind>(tag >> 3);
  return readPayload(serialized.data(), getEnd(serialized), feature.list);
}

// Returns the size of the varint at `from`, or more than kMaxVarintSize.
[[gnu::always_inline]] inline uint32_t measureVarint(const uint8_t* from) {
  const uint64_t ends = ~load<uint64_t>(from) & 0x8080'8080'8080'8080;
  const uint32_t tailEnds = (~load<uint32_t>(from + 8) & 0x8080) | 0x80'0000;
  return 1 + (ends != 0 ? std::countr_zero(ends) / 8 : 8 + (std::countr_zero(tailEnds) / 8));
}

// Most features have one short value, after two tags and two one-byte lengths. If `serialized` is
// such a Feature of `kind`, sets `value` to the bytes of the string, the float or the varint.
[[gnu::always_inline]] inline bool readSingleValue(Bytes serialized, FeatureKind kind,
                                                   Bytes& value) {
  constexpr uint32_t kHeaderSize = 4;
  const uint32_t size = serialized.size() - kHeaderSize;
  const uint32_t header = makeTag(static_cast<uint32_t>(kind), WireType::kLength) |
                          (size + 2) << 8 | uint32_t{kFirstFieldTag} << 16 | size << 24;
  TRY(size < 0x80 - 2 && load<uint32_t>(serialized.data()) == header);
  value = serialized.subspan(kHeaderSize);
  if (kind == FeatureKind::kFloat) return size == sizeof(float);
  if (kind == FeatureKind::kBytes) return true;
  return kind == FeatureKind::kInt64 && size <= kMaxVarintSize &&
         measureVarint(value.data()) == size;
}

// Calls `visit(Bytes)` for each value of a BytesList, or each serialized Feature of a FeatureList.
// `visit` returns false to stop, and then so does this function.
template <typename Visitor>
[[gnu::always_inline]] inline bool forEachElement(Bytes list, Visitor visit) {
  const uint8_t* const end = getEnd(list);
  Bytes element;
  for (const uint8_t* from = list.data(); from < end; from = getEnd(element)) {
    TRY(*from == kFirstFieldTag && readPayload(from, end, element) && visit(element));
  }
  return true;
}

// Returns the number of values. It does not detect a varint that is too long.
std::optional<uint32_t> countValues(const Feature& feature);

// Returns the number of elements that the output of decodeFloats() or decodeInt64s() needs.
inline size_t getFloatCapacity(Bytes list) { return list.size() / sizeof(float); }
size_t getInt64Capacity(Bytes list);

// These return the number of values.
std::optional<uint32_t> decodeFloats(Bytes list, float* out);
std::optional<uint32_t> decodeInt64s(Bytes list, int64_t* out);

}  // namespace tensorproto::dataset
