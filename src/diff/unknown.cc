#include "diff/unknown.h"

#include <algorithm>
#include <array>
#include <map>

#include "diff/format.h"
#include "wire/reader.h"

namespace tensorproto::diff {
namespace {

struct Occurrence {
  WireType type;
  uint64_t value;
  std::string_view payload;

  bool operator==(const Occurrence&) const = default;
};

// The occurrences of each field number, on each side.
using Occurrences = std::map<uint32_t, std::array<std::vector<Occurrence>, 2>>;

bool collectOccurrences(Context& context, Bytes bytes, size_t side, Occurrences& occurrences) {
  Reader reader(context, Slice(bytes));
  for (WireField field; field.end < reader.size();) {
    field.value = 0;
    TRY(reader.read(field.end, reader.size(), field));
    const uint32_t start = field.type == WireType::kLength ? field.payload().position : field.end;
    TRY(reader.skipGroup(field, reader.size(), 0));
    occurrences[field.number][side].push_back(
        {.type = field.type,
         .value = field.value,
         .payload = asText(bytes.subspan(start, field.end - start))});
  }
  return true;
}

std::string formatOccurrence(const Occurrence& occurrence, size_t from) {
  if (occurrence.type == WireType::kVarint) return concat({occurrence.value});
  if (occurrence.type == WireType::kLength) return formatText(occurrence.payload, from);
  if (occurrence.type == WireType::kStartGroup) {
    return concat({"group ", formatText(occurrence.payload, from)});
  }
  return concat(
      {occurrence.type == WireType::kFixed32 ? "fixed32 " : "fixed64 ", occurrence.value});
}

}  // namespace

bool compareUnknown(Context& context, Bytes a, Bytes b, std::vector<Difference>& differences) {
  Occurrences occurrences;
  TRY(collectOccurrences(context, a, 0, occurrences) &&
      collectOccurrences(context, b, 1, occurrences));
  for (const auto& [number, sides] : occurrences) {
    const auto& [left, right] = sides;
    const size_t count = std::max(left.size(), right.size());
    for (size_t i = 0; i < count; ++i) {
      const bool isInBoth = i < left.size() && i < right.size();
      if (isInBoth && left[i] == right[i]) continue;
      const size_t from = isInBoth ? findExcerptStart(left[i].payload, right[i].payload) : 0;
      differences.push_back({.path = count > 1 ? concat({number, "[", i, "]"}) : concat({number}),
                             .a = i < left.size() ? formatOccurrence(left[i], from) : "",
                             .b = i < right.size() ? formatOccurrence(right[i], from) : "",
                             .values = {}});
    }
  }
  return true;
}

}  // namespace tensorproto::diff
