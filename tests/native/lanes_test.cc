// Tests the narrow-integer kernels against scalar loops.
#include "tensor/lanes.h"

#include <gtest/gtest.h>

#include <vector>

#include "support/random.h"

namespace tensorproto::test {
namespace {

template <typename T>
void expectExpandsAndPacks(Random& random, size_t count) {
  std::vector<uint32_t> lanes(count);
  for (uint32_t& lane : lanes) lane = random.bits();
  const std::vector<T> expected(lanes.begin(), lanes.end());
  std::vector<T> packed(count);
  auto* bytes = reinterpret_cast<uint8_t*>(packed.data());
  packLanes(lanes, sizeof(T), bytes);
  ASSERT_EQ(packed, expected);
  expandLanes({bytes, count * sizeof(T)}, sizeof(T), std::is_signed_v<T>, lanes.data());
  ASSERT_EQ(lanes, std::vector<uint32_t>(expected.begin(), expected.end()));
}

TEST(Lanes, PackAndExpandAtEveryCount) {
  Random random(41);
  for (size_t count = 0; count < 100; ++count) {
    expectExpandsAndPacks<int8_t>(random, count);
    expectExpandsAndPacks<uint8_t>(random, count);
    expectExpandsAndPacks<int16_t>(random, count);
    expectExpandsAndPacks<uint16_t>(random, count);
  }
}

TEST(Lanes, FindsTheFirstOutOfRangeIndex) {
  Random random(42);
  for (size_t count = 1; count < 100; ++count) {
    std::vector<uint32_t> lanes(count);
    for (uint32_t& lane : lanes) lane = random.pick({-128, -1, 0, 127});
    ASSERT_EQ(findOutOfRange(lanes, -128, 127), count);
    for (size_t position = count; position-- > 0;) {
      lanes[position] = random.pick({-129, 128, INT32_MIN, INT32_MAX});
      ASSERT_EQ(findOutOfRange(lanes, -128, 127), position);
    }
  }
}

}  // namespace
}  // namespace tensorproto::test
