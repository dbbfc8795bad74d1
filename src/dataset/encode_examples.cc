#include "dataset/encode_examples.h"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <utility>

#include "base/simd.h"
#include "records/crc32c.h"
#include "records/frame.h"

namespace tensorproto::dataset {
namespace {

constexpr size_t kMaxHeaderSize = 1 + kMaxVarint32Size;
// Covers the headers around one list, and the stores that extend before their data.
constexpr size_t kSlack = 64;
constexpr uint64_t kMaxReservedSize = 2 << 20;

// The prepend functions write before `to`, and return the start of what they wrote. They may
// overwrite 16 bytes before that.

[[gnu::always_inline]] inline uint8_t* prependVarint(uint8_t* to, uint64_t value) {
  const size_t size = getVarintSize(value);
  if (size > 8) [[unlikely]] {
    writeVarint(to - size, value);
    return to - size;
  }
  value = (value & 0x0fff'ffff) | (value << 4 & 0x0fff'ffff'0000'0000);
  value = (value & 0x0000'3fff'0000'3fff) | (value << 2 & 0x3fff'0000'3fff'0000);
  value = (value & 0x007f'007f'007f'007f) | (value << 1 & 0x7f00'7f00'7f00'7f00);
  store(to - 8, value << (64 - (8 * size)) | 0x0080'8080'8080'8080);
  return to - size;
}

// For four varints of up to 3 bytes, one in each 32-bit lane: the shuffle that moves their bytes to
// the end of the vector. The index has a bit for each lane over 1 byte, and then over 2 bytes.
using Shuffles = std::array<std::array<uint8_t, 16>, 256>;

[[gnu::noinline]] Shuffles computeShuffles() {
  Shuffles shuffles{};
  for (uint32_t index = 0; index < shuffles.size(); ++index) {
    size_t position = 16;
    for (uint32_t lane = 4; lane-- > 0;) {
      const uint32_t size = 1 + (index >> lane & 1) + (index >> (lane + 4) & 1);
      for (uint32_t byte = size; byte-- > 0;) shuffles[index][--position] = (4 * lane) + byte;
    }
  }
  return shuffles;
}

// Takes four values below 2^21.
[[gnu::always_inline]] inline uint8_t* prependShortVarints(uint8_t* to, v128_t values,
                                                           const Shuffles& shuffles) {
  const auto mask = [](v128_t lanes, int32_t bits) {
    return wasm_v128_and(lanes, wasm_i32x4_splat(bits));
  };
  const v128_t hasSecond = wasm_i32x4_gt(values, wasm_i32x4_splat(0x7f));
  const v128_t hasThird = wasm_i32x4_gt(values, wasm_i32x4_splat(0x3fff));
  v128_t bytes = wasm_v128_or(mask(values, 0x7f), mask(wasm_i32x4_shl(values, 1), 0x7f00));
  bytes = wasm_v128_or(bytes, mask(wasm_i32x4_shl(values, 2), 0x7f'0000));
  bytes = wasm_v128_or(bytes, wasm_v128_or(mask(hasSecond, 0x80), mask(hasThird, 0x8000)));
  const uint32_t index = wasm_i32x4_bitmask(hasSecond) | wasm_i32x4_bitmask(hasThird) << 4;
  wasm_v128_store(to - 16, wasm_i8x16_swizzle(bytes, wasm_v128_load(shuffles[index].data())));
  return to - 4 - std::popcount(index);
}

// As a template argument, v128_t would lose its attributes.
struct Words {
  v128_t lanes;
};

uint8_t* prependVarints(uint8_t* to, std::span<const uint64_t> values) {
  static const Shuffles shuffles = computeShuffles();
  size_t count = values.size();
  for (; count >= 16; count -= 16) {
    // The low halves of 16 values, and the union of all their bits.
    std::array<Words, 4> words{};
    v128_t bits = wasm_i64x2_splat(0);
#pragma clang loop unroll(full)
    for (size_t i = 0; i < words.size(); ++i) {
      const v128_t first = wasm_v128_load(&values[count - 16 + (4 * i)]);
      const v128_t second = wasm_v128_load(&values[count - 14 + (4 * i)]);
      words[i].lanes = wasm_i32x4_shuffle(first, second, 0, 2, 4, 6);
      bits = wasm_v128_or(bits, wasm_v128_or(first, second));
    }
    if (!wasm_v128_any_true(wasm_u64x2_shr(bits, 7))) {
      to -= 16;
      wasm_v128_store(
          to, wasm_u8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(words[0].lanes, words[1].lanes),
                                      wasm_i16x8_narrow_i32x4(words[2].lanes, words[3].lanes)));
    } else if (!wasm_v128_any_true(wasm_u64x2_shr(bits, 21))) {
#pragma clang loop unroll(full)
      for (size_t i = words.size(); i-- > 0;)
        to = prependShortVarints(to, words[i].lanes, shuffles);
    } else {
      for (size_t i = 1; i <= 16; ++i) to = prependVarint(to, values[count - i]);
    }
  }
  while (count > 0) to = prependVarint(to, values[--count]);
  return to;
}

[[gnu::always_inline]] inline uint8_t* prependBytes(uint8_t* to, Bytes bytes) {
  copyBytes(to - bytes.size(), bytes);
  return to - bytes.size();
}

// The most common map entry has one value, and every length in it takes one byte.
constexpr size_t kMaxShortNameSize = 48;
constexpr size_t kMaxShortStringSize = 64;
constexpr size_t kMaxShortEntrySize = 0x80;

COLD EntryPrefix createEntryPrefix(const ColumnView& column) {
  EntryPrefix prefix;
  if (column.isFeatureList || column.name.size() > kMaxShortNameSize) return prefix;
  const auto prependField = [&prefix](uint8_t tag) {
    const uint32_t length = std::exchange(prefix.size, prefix.size + 2);
    const size_t position = EntryPrefix::kCapacity - prefix.size;
    prefix.bytes[position] = tag;
    prefix.bytes[position + 1] = length;
    prefix.lengthMask[position + 1] = 0xff;
  };
  // The value, its list, the Feature, the key and the entry.
  prependField(kFirstFieldTag);
  prependField(makeTag(std::to_underlying(column.kind), WireType::kLength));
  prependField(kSecondFieldTag);
  prefix.size += column.name.size() + 2;
  uint8_t* key = &prefix.bytes[EntryPrefix::kCapacity - prefix.size];
  key[0] = kFirstFieldTag;
  key[1] = column.name.size();
  copyBytes(key + 2, asBytes(column.name));
  prependField(kFirstFieldTag);
  prefix.isDense = column.kind != FeatureKind::kNone && column.stride == 1 &&
                   column.rowSplits == nullptr && column.missing == nullptr;
  return prefix;
}

// Returns null, and writes nothing, if the entry of `column` with value `index` is not short.
[[gnu::always_inline]] inline uint8_t* prependShortEntry(uint8_t* end, const ColumnView& column,
                                                         const EntryPrefix& prefix,
                                                         uint32_t index) {
  const FeatureKind kind = column.kind;
  uint8_t* to = end - sizeof(float);
  if (kind == FeatureKind::kInt64) {
    to = prependVarint(end, static_cast<const uint64_t*>(column.values)[index]);
  } else if (kind == FeatureKind::kFloat) {
    store(to, static_cast<const float*>(column.values)[index]);
  } else {
    const Bytes string = column.getString(index);
    if (string.size() > kMaxShortStringSize) return nullptr;
    to = prependBytes(end, string);
  }
  const v128_t valueSize = wasm_i8x16_splat(static_cast<int8_t>(end - to));
  const uint32_t prefixSize = prefix.size;
  size_t writtenSize = 0;
#pragma clang loop unroll(disable)
  do {
    writtenSize += sizeof(v128_t);
    const size_t position = EntryPrefix::kCapacity - writtenSize;
    const v128_t lengths = wasm_v128_and(wasm_v128_load(&prefix.lengthMask[position]), valueSize);
    wasm_v128_store(to - writtenSize,
                    wasm_i8x16_add(wasm_v128_load(&prefix.bytes[position]), lengths));
  } while (writtenSize < prefixSize);
  return to - prefixSize;
}

}  // namespace

[[gnu::always_inline]] inline void ExampleEncoder::reserve(uint64_t extraSize) {
  if (extraSize + kSlack > static_cast<size_t>(start_ - record_.data())) [[unlikely]] {
    grow(extraSize + kSlack);
  }
}

void ExampleEncoder::grow(uint64_t extraSize) {
  const size_t writtenSize = size();
  std::vector<uint8_t> grown(std::min<uint64_t>((2 * uint64_t{writtenSize}) + extraSize, SIZE_MAX));
  start_ = prependBytes(grown.data() + grown.size(), {start_, writtenSize});
  record_ = std::move(grown);
}

[[gnu::always_inline]] inline void ExampleEncoder::prependHeader(uint8_t tag, size_t payloadSize) {
  if (payloadSize < 0x80) [[likely]] {
    start_ -= 2;
    store(start_, static_cast<uint16_t>(payloadSize << 8 | tag));
  } else {
    start_ = prependVarint(start_, payloadSize) - 1;
    *start_ = tag;
  }
}

// Writes the body of a Feature.
void ExampleEncoder::prependFeature(const ColumnView& column, IndexRange range) {
  const auto [begin, end] = range;
  const size_t count = end - begin;
  const size_t endSize = size();
  reserve(uint64_t{count} * kMaxVarintSize);
  if (column.kind == FeatureKind::kNone) return;
  const auto* bytes = static_cast<const uint8_t*>(column.values);
  if (column.kind == FeatureKind::kBytes) {
    const uint32_t* offsets = column.stringOffsets;
    reserve(offsets[end] - offsets[begin] + (uint64_t{count} * kMaxHeaderSize));
    for (uint32_t i = end; i > begin; --i) {
      start_ = prependBytes(start_, column.getString(i - 1));
      prependHeader(kFirstFieldTag, offsets[i] - offsets[i - 1]);
    }
  } else if (count > 0) {
    if (column.kind == FeatureKind::kFloat) {
      start_ = prependBytes(start_, {bytes + (begin * sizeof(float)), count * sizeof(float)});
    } else {
      const std::span values(static_cast<const uint64_t*>(column.values) + begin, count);
      start_ = count == 1 ? prependVarint(start_, values[0]) : prependVarints(start_, values);
    }
    prependHeader(kFirstFieldTag, size() - endSize);
  }
  prependHeader(makeTag(std::to_underlying(column.kind), WireType::kLength), size() - endSize);
}

[[gnu::noinline]] void ExampleEncoder::prependEntry(const ColumnView& column, uint32_t row) {
  const size_t endSize = size();
  if (column.isFeatureList) {
    const IndexRange steps = column.getSteps(row);
    for (uint32_t step = steps.end; step > steps.begin; --step) {
      const size_t stepEndSize = size();
      prependFeature(column, column.getStepValues(step - 1));
      prependHeader(kFirstFieldTag, size() - stepEndSize);
    }
  } else {
    prependFeature(column, column.getRowValues(row));
  }
  reserve(column.name.size());
  prependHeader(kSecondFieldTag, size() - endSize);
  start_ = prependBytes(start_, asBytes(column.name));
  prependHeader(kFirstFieldTag, column.name.size());
  prependHeader(kFirstFieldTag, size() - endSize);
}

// Writes the Features or the FeatureLists of a record, as a field.
void ExampleEncoder::prependMap(std::span<const ColumnView> columns, uint32_t row,
                                bool isFeatureList) {
  const size_t endSize = size();
  const uint64_t shortEntriesSize = uint64_t{columns.size()} * kMaxShortEntrySize;
  reserve(shortEntriesSize);
  // A member would be reloaded after each store.
  uint8_t* to = start_;
  const EntryPrefix* prefix = prefixes_.data() + columns.size();
  for (const ColumnView& column : std::views::reverse(columns)) {
    --prefix;
    if (column.isFeatureList != isFeatureList) continue;
    uint32_t index = row;
    bool isScalar = prefix->isDense;
    if (!isScalar) {
      if (column.isMissing(row)) continue;
      const auto [begin, end] = column.getRowValues(row);
      index = begin;
      isScalar = prefix->size > 0 && end - begin == 1;
    }
    if (uint8_t* entry = isScalar ? prependShortEntry(to, column, *prefix, index) : nullptr) {
      to = entry;
      continue;
    }
    start_ = to;
    prependEntry(column, row);
    reserve(shortEntriesSize);
    to = start_;
  }
  start_ = to;
  prependHeader(isFeatureList ? kSecondFieldTag : kFirstFieldTag, size() - endSize);
}

uint32_t ExampleEncoder::appendRecords(std::span<const ColumnView> columns, uint32_t rowCount,
                                       Buffer& frames) {
  const bool isSequence = std::ranges::any_of(columns, &ColumnView::isFeatureList);
  prefixes_.resize(columns.size());
  std::ranges::transform(columns, prefixes_.begin(), createEntryPrefix);
  uint32_t row = 0;
  for (; row < rowCount && appendRecord(columns, row, isSequence, frames); ++row) {
    // The first record predicts the size of the others, which saves copies as the buffer grows.
    if (row == 0) frames.reserve(std::min(uint64_t{2} * size() * (rowCount - 1), kMaxReservedSize));
  }
  return row;
}

bool ExampleEncoder::appendRecord(std::span<const ColumnView> columns, uint32_t row,
                                  bool isSequence, Buffer& frames) {
  start_ = record_.data() + record_.size();
  if (isSequence) prependMap(columns, row, true);
  prependMap(columns, row, false);
  const Bytes payload(start_, size());
  if (payload.size() > context_.limits.maxMessageBytes) return context_.failTooLarge(size());

  char* frame = frames.reserve(uint64_t{payload.size()} + kFrameOverhead);
  store(frame, uint64_t{payload.size()});
  store(frame + sizeof(uint64_t), maskCrc(extendCrc(0, uint64_t{payload.size()})));
  copyBytes(frame + kFrameHeaderSize, payload);
  store(frame + kFrameHeaderSize + payload.size(), maskCrc(extendCrc(0, payload)));
  frames.advanceTo(frame + payload.size() + kFrameOverhead);
  return true;
}

}  // namespace tensorproto::dataset
