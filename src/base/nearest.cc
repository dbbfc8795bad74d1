#include "base/nearest.h"

#include <algorithm>
#include <array>

namespace tensorproto {
namespace {

constexpr size_t kMaxNameLength = 96;

std::string normalizeName(std::string_view name) {
  std::string out;
  for (const char c : name.substr(0, kMaxNameLength)) {
    if (c != '_') out += c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
  }
  return out;
}

// Counts insertions, deletions, substitutions and transpositions of adjacent characters.
size_t computeEditDistance(std::string_view a, std::string_view b) {
  using Row = std::array<size_t, kMaxNameLength + 1>;
  std::array<Row, 3> rows{};
  for (size_t i = 0; i <= a.size(); ++i) {
    Row& row = rows[i % 3];
    const Row& previousRow = rows[(i + 2) % 3];
    const Row& secondPreviousRow = rows[(i + 1) % 3];
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      row[j] = std::min(previousRow[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1),
                        std::min(previousRow[j], row[j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], secondPreviousRow[j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

NearestName::NearestName(std::string_view query) : query_(normalizeName(query)) {}

void NearestName::addCandidate(std::string_view candidate) {
  const std::string name = normalizeName(candidate);
  size_t distance = computeEditDistance(query_, name);
  // A substring match is within the threshold, regardless of the length of the omitted word.
  const bool isSubstring =
      std::min(name.size(), query_.size()) >= 4 && (name.contains(query_) || query_.contains(name));
  if (isSubstring) distance = std::min(distance, (query_.size() + 1) / 3);
  if (distance < distance_) {
    distance_ = distance;
    best_ = candidate;
  }
}

}  // namespace tensorproto
