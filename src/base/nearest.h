#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tensorproto {

// Finds the candidate with the minimum edit distance to a misspelled name. Case and underscores are
// ignored, so `allowGrowth` matches `allow_growth`.
class NearestName {
 public:
  explicit NearestName(std::string_view query);

  void addCandidate(std::string_view candidate);

  // Returns the nearest candidate, or an empty string if none is within the distance threshold.
  [[nodiscard]] std::string_view best() const { return best_; }
  // Whether `best` differs only in case and underscores.
  [[nodiscard]] bool isNormalizedMatch() const { return !best_.empty() && distance_ == 0; }

 private:
  std::string query_;
  std::string_view best_;
  size_t distance_ = ((query_.size() + 1) / 3) + 1;
};

}  // namespace tensorproto
