#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>

namespace tensorproto::test {

// Generates the same values on every platform, unlike the standard distributions.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  size_t below(size_t limit) { return bits() % limit; }
  bool oneIn(size_t odds) { return below(odds) == 0; }
  // Returns a value whose bit width is uniformly distributed.
  uint64_t generateVariableWidth() {
    const size_t shift = below(64);
    return bits() >> shift;
  }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::string bytes(size_t size) {
    std::string out(size, '\0');
    for (char& c : out) c = static_cast<char>(bits());
    return out;
  }

  std::string utf8(size_t segmentCount) {
    std::string out;
    while (segmentCount-- > 0) {
      out += pick<std::string_view>({"a", "b", "7", " ", "\"", "'", "\\", "\n", "\x7f", "é", "€",
                                     "😀", "dense_1/kernel/read", std::string_view("\0", 1)});
    }
    return out;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tensorproto::test
