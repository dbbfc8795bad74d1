#include "dataset/feature.h"

#include <array>

#include "wire/varint_kernels.h"

namespace tensorproto::dataset {
namespace {

constexpr uint8_t kUnpackedFloatTag = makeTag(1, WireType::kFixed32);
constexpr uint8_t kUnpackedInt64Tag = makeTag(1, WireType::kVarint);
constexpr size_t kUnpackedFloatSize = 1 + sizeof(float);

bool isPacked(Bytes list) { return !list.empty() && list[0] == kFirstFieldTag; }

// `out` is null to count the values only.
std::optional<uint32_t> readFloats(Bytes list, float* out) {
  if (isPacked(list)) {
    Bytes run;
    if (!readPayload(list.data(), getEnd(list), run) || run.size() % sizeof(float) != 0) return {};
    if (out != nullptr) copyBytes(out, run);
    return run.size() / sizeof(float);
  }
  if (list.size() % kUnpackedFloatSize != 0) return {};
  for (size_t i = 0; i < list.size(); i += kUnpackedFloatSize) {
    if (list[i] != kUnpackedFloatTag) return {};
    if (out != nullptr) std::memcpy(out++, &list[i + 1], sizeof(float));
  }
  return list.size() / kUnpackedFloatSize;
}

// `out` is null to count the values only.
std::optional<uint32_t> readInt64s(Bytes list, int64_t* out) {
  const uint8_t* const end = getEnd(list);
  if (isPacked(list)) {
    Bytes run;
    if (!readPayload(list.data(), end, run) || (!run.empty() && run.back() >= 0x80)) return {};
    if (out == nullptr) return countVarints(run);
    const VarintsDecoded decoded = decodeVarints(run, reinterpret_cast<uint64_t*>(out));
    if (decoded.bytesRead != run.size()) return {};
    return decoded.count;
  }
  uint32_t count = 0;
  for (const uint8_t* from = list.data(); from < end; ++count) {
    uint64_t value = 0;
    if (*from != kUnpackedInt64Tag) return {};
    from = readVarint(from + 1, value);
    if (from == nullptr || from > end) return {};
    if (out != nullptr) out[count] = static_cast<int64_t>(value);
  }
  return count;
}

}  // namespace

std::string_view getDtypeName(FeatureKind kind) {
  static constexpr std::array<std::string_view, 4> kNames = {"", "string", "float32", "int64"};
  return kNames[static_cast<size_t>(kind)];
}

std::optional<uint32_t> countValues(const Feature& feature) {
  if (feature.kind == FeatureKind::kFloat) return readFloats(feature.list, nullptr);
  if (feature.kind == FeatureKind::kInt64) return readInt64s(feature.list, nullptr);
  uint32_t count = 0;
  if (!forEachElement(feature.list, [&count](Bytes) { return ++count != 0; })) return {};
  return count;
}

size_t getInt64Capacity(Bytes list) {
  // Counting takes a pass over the list, which only pays where the upper bound is large.
  constexpr size_t kMaxUncountedSize = 4096;
  return (list.size() <= kMaxUncountedSize ? list.size() : countVarints(list)) +
         (kVarintOutputSlack / sizeof(int64_t));
}

std::optional<uint32_t> decodeFloats(Bytes list, float* out) { return readFloats(list, out); }
std::optional<uint32_t> decodeInt64s(Bytes list, int64_t* out) { return readInt64s(list, out); }

}  // namespace tensorproto::dataset
