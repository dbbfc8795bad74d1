#include "wire/varint_kernels.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/loop_constant.h"
#include "wire/varint.h"

namespace tensorproto {
namespace {

constexpr size_t kVectorSize = 16;
// Varints are decoded in segments of this many bytes, so that an offset fits in one byte.
constexpr size_t kSegmentSize = 240;

// For each 8-bit mask, the indexes of its set bits, one per byte.
struct BitIndexTable {
  std::array<uint64_t, 256> indexes;

  [[gnu::cold]] BitIndexTable() : indexes() {
    for (uint32_t mask = 1; mask < indexes.size(); ++mask) {
      indexes[mask] = indexes[mask & (mask - 1)] << 8 | std::countr_zero(mask);
    }
  }
};

// For each mask of continuation bits, the shuffle that removes the unused bytes from varints in
// lanes of `laneSize` bytes. A lane has half as many bits in the mask.
struct CompactionTable {
  std::array<std::array<uint8_t, kVectorSize>, 256> shuffles{};

  [[gnu::cold, gnu::noinline]] explicit CompactionTable(uint32_t laneSize) {
    for (uint32_t mask = 0; mask < shuffles.size(); ++mask) {
      uint8_t* to = shuffles[mask].data();
      for (uint32_t start = 0; start < kVectorSize; start += laneSize) {
        const uint32_t bits = mask >> (start / 2) & ((1U << (laneSize / 2)) - 1);
        for (int i = 0; i <= std::popcount(bits); ++i) *to++ = start + i;
      }
    }
  }
};

// Operations on vectors whose lanes each start with a varint.
class VarintLanes {
 public:
  // Returns the top bit of each byte that ends a varint.
  [[nodiscard]] v128_t findEnds(v128_t bytes) const { return wasm_v128_andnot(topBits_, bytes); }

  // Each clears the bytes after the varints, for lanes of 32 or 64 bits.
  [[nodiscard]] v128_t trim32(v128_t lanes) const {
    return wasm_v128_and(lanes, wasm_i32x4_add(findEnds(lanes), allBits_));
  }
  [[nodiscard]] v128_t trim64(v128_t lanes) const {
    return wasm_v128_and(lanes, wasm_i64x2_add(findEnds(lanes), allBits_));
  }

  // Joins the four groups of 7 bits in each 32-bit lane.
  [[nodiscard]] v128_t joinGroups(v128_t lanes) const {
    const v128_t low = wasm_v128_and(lanes, lowGroups_);
    const v128_t high = wasm_v128_and(wasm_u16x8_shr(lanes, 1), highGroups_);
    return wasm_i32x4_dot_i16x8(wasm_v128_or(low, high), pairWeights_);
  }

 private:
  v128_t topBits_ = createLoopConstant(0x80808080);
  v128_t allBits_ = createLoopConstant(UINT32_MAX);
  v128_t lowGroups_ = createLoopConstant(0x007f007f);
  v128_t highGroups_ = createLoopConstant(0x3f803f80);
  v128_t pairWeights_ = createLoopConstant(0x40000001);
};

template <typename Unsigned>
void storeLanes(Unsigned* out, v128_t lanes) {
  if constexpr (sizeof(Unsigned) == 4) {
    wasm_v128_store(out, lanes);
  } else {
    wasm_v128_store(out, wasm_u64x2_extend_low_u32x4(lanes));
    wasm_v128_store(out + 2, wasm_u64x2_extend_high_u32x4(lanes));
  }
}

// Stores 16 varints of one byte each, and advances `out`.
template <typename Unsigned>
[[gnu::always_inline]] inline void storeBytes(Unsigned*& out, v128_t bytes) {
  for (const v128_t half :
       {wasm_u16x8_extend_low_u8x16(bytes), wasm_u16x8_extend_high_u8x16(bytes)}) {
    storeLanes(out, wasm_u32x4_extend_low_u16x8(half));
    storeLanes(out + 4, wasm_u32x4_extend_high_u16x8(half));
    out += 8;
  }
}

// The offsets of the complete varints in one segment. With these, no varint's decoding depends on
// that of the previous one, and none needs a branch.
struct Segment {
  // The end of the last varint is repeated after the starts.
  std::array<uint8_t, kSegmentSize + 1 + kVectorSize> starts;
  uint32_t count;
  // Each byte is the maximum size of some of the varints.
  v128_t maxSizes;

  [[nodiscard]] bool hasVarintLongerThan(uint8_t size) const {
    return wasm_v128_any_true(wasm_u8x16_sub_sat(maxSizes, wasm_u8x16_splat(size)));
  }
};

[[gnu::noinline]] void indexSegment(const uint8_t* from, uint32_t size, Segment& segment) {
  static const BitIndexTable table;
  uint8_t* const starts = segment.starts.data();
  uint8_t* last = starts;
  *last = 0;
  const v128_t step = createLoopConstant(0x08080808);
  v128_t bases = wasm_u8x16_splat(1);
  uint32_t ends = 0;
#pragma clang loop unroll(disable)
  for (const uint8_t* end = from + size; from < end; from += kVectorSize) {
    ends = wasm_i8x16_bitmask(wasm_v128_load(from)) ^ 0xffffU;
    for (const uint32_t mask : {ends & 0xff, ends >> 8}) {
      const v128_t indexes = wasm_v128_load64_zero(&table.indexes[mask]);
      wasm_v128_store64_lane(last + 1, wasm_i8x16_add(indexes, bases), 0);
      last += std::popcount(mask);
      bases = wasm_i8x16_add(bases, step);
    }
  }
  // The last vector may extend past the segment.
  last -= std::popcount(ends >> (((size - 1) % kVectorSize) + 1));
  wasm_v128_store(last + 1, wasm_u8x16_splat(*last));
  v128_t maxSizes = wasm_u8x16_splat(0);
#pragma clang loop unroll(disable)
  for (const uint8_t* start = starts; start < last; start += kVectorSize) {
    const v128_t sizes = wasm_i8x16_sub(wasm_v128_load(start + 1), wasm_v128_load(start));
    maxSizes = wasm_u8x16_max(maxSizes, sizes);
  }
  segment.count = last - starts;
  segment.maxSizes = maxSizes;
}

// Requires varints of at most 4 bytes.
template <typename Unsigned>
void decodeShortVarints(const uint8_t* from, const Segment& segment, Unsigned* out) {
  const VarintLanes lanes;
#pragma clang loop unroll(disable)
  for (size_t i = 0, count = segment.count; i < count; i += 4) {
    const auto loadHead = [&](size_t j) { return load<int32_t>(from + segment.starts[i + j]); };
    const v128_t heads = wasm_i32x4_make(loadHead(0), loadHead(1), loadHead(2), loadHead(3));
    storeLanes(out + i, lanes.joinGroups(lanes.trim32(heads)));
  }
}

void decodeLongVarints(const uint8_t* from, const Segment& segment, uint32_t* out) {
  const VarintLanes lanes;
#pragma clang loop unroll(disable)
  for (size_t i = 0, count = segment.count; i < count; i += 4) {
    const auto loadHead = [&](size_t j) { return load<int64_t>(from + segment.starts[i + j]); };
    const v128_t first = lanes.trim64(wasm_i64x2_make(loadHead(0), loadHead(1)));
    const v128_t second = lanes.trim64(wasm_i64x2_make(loadHead(2), loadHead(3)));
    const v128_t low = lanes.joinGroups(wasm_i32x4_shuffle(first, second, 0, 2, 4, 6));
    const v128_t high = wasm_i32x4_shl(wasm_i32x4_shuffle(first, second, 1, 3, 5, 7), 28);
    wasm_v128_store(out + i, wasm_v128_or(low, high));
  }
}

void decodeLongVarints(const uint8_t* from, const Segment& segment, uint64_t* out) {
  const VarintLanes lanes;
  const v128_t groupBits = createLoopConstant(0x7f);
#pragma clang loop unroll(disable)
  for (size_t i = 0, count = segment.count; i < count; i += 2) {
    const v128_t first = wasm_v128_load(from + segment.starts[i]);
    const v128_t second = wasm_v128_load(from + segment.starts[i + 1]);
    const v128_t heads = wasm_i64x2_shuffle(first, second, 0, 2);
    const v128_t tails = wasm_i64x2_shuffle(first, second, 1, 3);
    const v128_t halves = lanes.joinGroups(lanes.trim64(heads));
    const v128_t low = wasm_v128_or(wasm_u64x2_shr(wasm_i64x2_shl(halves, 32), 32),
                                    wasm_i64x2_shl(wasm_u64x2_shr(halves, 32), 28));
    // The top bit is the tenth byte's lowest, if the ninth byte continues.
    const v128_t high = wasm_v128_and(tails, wasm_v128_or(wasm_u64x2_shr(tails, 1), groupBits));
    const v128_t hasTail = wasm_i64x2_eq(lanes.findEnds(heads), wasm_i64x2_splat(0));
    wasm_v128_store(out + i, wasm_v128_or(low, wasm_v128_and(wasm_i64x2_shl(high, 56), hasTail)));
  }
}

// Requires values under 2^14. `count` is a multiple of 8.
uint8_t* encodeShortVarints(const uint8_t* lanes, size_t count, uint8_t* to) {
  static const CompactionTable table(2);
  const v128_t lowGroups = createLoopConstant(0x007f007f);
  const v128_t highGroups = createLoopConstant(0x3f803f80);
  const v128_t continuationBits = createLoopConstant(0x00800080);
#pragma clang loop unroll(disable)
  for (const uint8_t* end = lanes + (4 * count); lanes < end; lanes += 2 * kVectorSize) {
    const v128_t values =
        wasm_u16x8_narrow_i32x4(wasm_v128_load(lanes), wasm_v128_load(lanes + kVectorSize));
    const v128_t isLong = wasm_i16x8_gt(values, lowGroups);
    const v128_t groups = wasm_i16x8_add(values, wasm_v128_and(values, highGroups));
    const v128_t bytes = wasm_v128_or(groups, wasm_v128_and(isLong, continuationBits));
    const uint32_t mask = wasm_i16x8_bitmask(isLong);
    wasm_v128_store(to, wasm_i8x16_swizzle(bytes, wasm_v128_load(table.shuffles[mask].data())));
    to += 8 + std::popcount(mask);
  }
  return to;
}

// Requires values under 2^21. `count` is a multiple of 4.
uint8_t* encodeMediumVarints(const uint8_t* lanes, size_t count, uint8_t* to) {
  static const CompactionTable table(4);
  const v128_t firstGroup = createLoopConstant(0x7f);
  const v128_t firstPair = createLoopConstant(0x3fff);
  const v128_t continuationBits = createLoopConstant(0x8080);
#pragma clang loop unroll(disable)
  for (const uint8_t* end = lanes + (4 * count); lanes < end; lanes += kVectorSize) {
    const v128_t values = wasm_v128_load(lanes);
    // Adding bits to themselves moves them left by one.
    const v128_t afterFirst = wasm_v128_andnot(values, firstGroup);
    const v128_t afterSecond = wasm_v128_andnot(values, firstPair);
    const v128_t groups = wasm_i32x4_add(wasm_i32x4_add(values, afterFirst),
                                         wasm_i32x4_add(afterSecond, afterSecond));
    // The 16-bit halves of a lane tell whether it has a second byte and a third.
    const v128_t hasByte = wasm_v128_or(wasm_u32x4_shr(wasm_i32x4_gt(values, firstGroup), 16),
                                        wasm_i32x4_gt(values, firstPair));
    const v128_t flags = wasm_v128_and(wasm_u32x4_shr(hasByte, 8), continuationBits);
    const uint32_t mask = wasm_i16x8_bitmask(hasByte);
    const v128_t bytes = wasm_v128_or(groups, flags);
    wasm_v128_store(to, wasm_i8x16_swizzle(bytes, wasm_v128_load(table.shuffles[mask].data())));
    to += 4 + std::popcount(mask);
  }
  return to;
}

// `count` is a multiple of 4.
uint8_t* encodeInt32Varints(const uint8_t* lanes, size_t count, uint8_t* to) {
  const v128_t lowPair = createLoopConstant(0x3fff);
  const v128_t highPair = createLoopConstant(0x3fff0000);
  const v128_t highGroups = createLoopConstant(0x3f803f80);
  const v128_t fifthGroup = createLoopConstant(0xf0000000);
  const v128_t topBits = createLoopConstant(0x80808080);
  const v128_t maxSize = createLoopConstant(kMaxVarint32Size);
#pragma clang loop unroll(disable)
  for (const uint8_t* end = lanes + (4 * count); lanes < end; lanes += kVectorSize) {
    const v128_t values = wasm_v128_load(lanes);
    const v128_t halves = wasm_v128_or(wasm_v128_and(values, lowPair),
                                       wasm_v128_and(wasm_i32x4_shl(values, 2), highPair));
    const v128_t groups = wasm_i16x8_add(halves, wasm_v128_and(halves, highGroups));
    // A byte continues if any later byte is not zero.
    v128_t later = wasm_v128_or(wasm_u32x4_shr(groups, 8), wasm_v128_and(values, fifthGroup));
    later = wasm_v128_or(later, wasm_u32x4_shr(later, 8));
    later = wasm_v128_or(later, wasm_u32x4_shr(later, 16));
    const v128_t isLast = wasm_i8x16_eq(later, wasm_u8x16_splat(0));
    const v128_t low = wasm_v128_or(groups, wasm_v128_andnot(topBits, isLast));
    // The sign extension is also the continuation bits of a negative value.
    const v128_t high = wasm_i32x4_shr(values, 28);
    // A negative value has twice the maximum size of a positive one.
    const v128_t maxSizes =
        wasm_i32x4_add(wasm_v128_and(wasm_i32x4_shr(values, 31), maxSize), maxSize);
    const v128_t sizes = wasm_i32x4_add(
        maxSizes, wasm_i32x4_extadd_pairwise_i16x8(wasm_i16x8_extadd_pairwise_i8x16(isLast)));
    const auto append = [&to](int64_t head, int32_t size) {
      store(to, head);
      store<uint16_t>(to + 8, 0x01ff);
      to += size;
    };
    const v128_t first = wasm_i32x4_shuffle(low, high, 0, 4, 1, 5);
    const v128_t second = wasm_i32x4_shuffle(low, high, 2, 6, 3, 7);
    append(wasm_i64x2_extract_lane(first, 0), wasm_i32x4_extract_lane(sizes, 0));
    append(wasm_i64x2_extract_lane(first, 1), wasm_i32x4_extract_lane(sizes, 1));
    append(wasm_i64x2_extract_lane(second, 0), wasm_i32x4_extract_lane(sizes, 2));
    append(wasm_i64x2_extract_lane(second, 1), wasm_i32x4_extract_lane(sizes, 3));
  }
  return to;
}

// It is branchless, since mixed signs make sizes unpredictable.
[[gnu::always_inline]] inline uint8_t* appendVarint(uint8_t* to, uint64_t value) {
  static constexpr auto kContinuationBits = [] {
    std::array<uint64_t, kMaxVarintSize + 1> bits{};
    for (size_t size = 2; size < bits.size(); ++size) bits[size] = bits[size - 1] << 8 | 0x80;
    return bits;
  }();
  const size_t size = getVarintSize(value);
  store(to, spreadGroups(value) | kContinuationBits[size]);
  store<uint16_t>(to + 8, value >> 56 | 0x100);
  return to + size;
}

// Returns the bitwise OR of the 32-bit lanes. `count` is a multiple of 8.
v128_t combineBits(const uint8_t* lanes, size_t count) {
  v128_t bits = wasm_i32x4_splat(0);
#pragma clang loop unroll(disable)
  for (const uint8_t* end = lanes + (4 * count); lanes < end; lanes += 2 * kVectorSize) {
    bits = wasm_v128_or(bits,
                        wasm_v128_or(wasm_v128_load(lanes), wasm_v128_load(lanes + kVectorSize)));
  }
  return bits;
}

// Returns false if a value is not an int32. `count` is a multiple of 4.
bool narrowToInt32(const uint8_t* values, size_t count, uint8_t* lanes) {
  v128_t differences = wasm_i32x4_splat(0);
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < count; i += 4) {
    const v128_t first = wasm_v128_load(values + (8 * i));
    const v128_t second = wasm_v128_load(values + (8 * i) + kVectorSize);
    const v128_t low = wasm_i32x4_shuffle(first, second, 0, 2, 4, 6);
    const v128_t high = wasm_i32x4_shuffle(first, second, 1, 3, 5, 7);
    differences = wasm_v128_or(differences, wasm_v128_xor(high, wasm_i32x4_shr(low, 31)));
    wasm_v128_store(lanes + (4 * i), low);
  }
  return !wasm_v128_any_true(differences);
}

// Returns null, and writes nothing, if a value is not an int32. `count` is a multiple of 8.
uint8_t* encodeVectors(const uint8_t* values, size_t count, IntegerType type, uint8_t* to) {
  std::array<uint8_t, 4 * kMaxVarintBatchLength> narrowed;
  if (type == IntegerType::kUint64) {
    if (!narrowToInt32(values, count, narrowed.data())) return nullptr;
    values = narrowed.data();
  }
  const v128_t bits = combineBits(values, count);
  if (!wasm_v128_any_true(wasm_u32x4_shr(bits, 14))) return encodeShortVarints(values, count, to);
  if (!wasm_v128_any_true(wasm_u32x4_shr(bits, 21))) return encodeMediumVarints(values, count, to);
  if (type == IntegerType::kUint32 && wasm_i32x4_bitmask(bits) != 0) return nullptr;
  return encodeInt32Varints(values, count, to);
}

}  // namespace

size_t countVarints(Bytes bytes) {
  size_t count = bytes.size();
  size_t offset = 0;
  for (; offset + kVectorSize <= bytes.size(); offset += kVectorSize) {
    count -= std::popcount<uint32_t>(wasm_i8x16_bitmask(wasm_v128_load(&bytes[offset])));
  }
#pragma clang loop unroll(disable) vectorize(disable)
  for (; offset < bytes.size(); ++offset) count -= bytes[offset] >> 7;
  return count;
}

template <typename Unsigned>
VarintsDecoded decodeVarints(Bytes bytes, Unsigned* out) {
  const uint8_t* from = bytes.data();
  const uint8_t* const end = from + bytes.size();
  const Unsigned* const first = out;
  while (static_cast<size_t>(end - from) >= kVectorSize) {
    if (const v128_t head = wasm_v128_load(from); wasm_i8x16_bitmask(head) == 0) {
      storeBytes(out, head);
      from += kVectorSize;
      continue;
    }
    Segment segment;
    indexSegment(from, std::min<size_t>(end - from, kSegmentSize), segment);
    if (segment.count == 0 || segment.hasVarintLongerThan(kMaxVarintSize)) break;
    if (segment.hasVarintLongerThan(4)) {
      decodeLongVarints(from, segment, out);
    } else {
      decodeShortVarints(from, segment, out);
    }
    out += segment.count;
    from += segment.starts[segment.count];
  }
  while (from < end) {
    uint64_t value = 0;
    const uint8_t* next = readVarint(from, value);
    if (next == nullptr || next > end) break;
    *out++ = static_cast<Unsigned>(value);
    from = next;
  }
  return {.count = static_cast<size_t>(out - first),
          .bytesRead = static_cast<size_t>(from - bytes.data())};
}

template VarintsDecoded decodeVarints(Bytes, uint32_t*);
template VarintsDecoded decodeVarints(Bytes, uint64_t*);

uint8_t* encodeVarints(const uint8_t* values, size_t count, IntegerType type, uint8_t* to) {
  size_t index = count / 8 * 8;
  if (uint8_t* end = index == 0 ? nullptr : encodeVectors(values, index, type, to)) {
    to = end;
  } else {
    index = 0;
  }
#pragma clang loop unroll(disable)
  for (; index < count; ++index) {
    const int64_t value = type == IntegerType::kUint64 ? load<int64_t>(values + (8 * index))
                          : type == IntegerType::kUint32
                              ? int64_t{load<uint32_t>(values + (4 * index))}
                              : int64_t{load<int32_t>(values + (4 * index))};
    to = appendVarint(to, value);
  }
  return to;
}

}  // namespace tensorproto
