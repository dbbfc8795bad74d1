// Tests the packed varint kernels against a bytewise reference decoder.
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "support/random.h"
#include "support/wire.h"
#include "wire/packed.h"

namespace tensorproto::test {
namespace {

struct ReferenceResult {
  std::vector<uint64_t> values;
  size_t bytesRead = 0;
};

ReferenceResult decodeBytewise(std::string_view bytes) {
  ReferenceResult expected;
  uint64_t value = 0;
  for (size_t position = 0; position < bytes.size() && position - expected.bytesRead < 10;
       ++position) {
    value |= static_cast<uint64_t>(bytes[position] & 0x7f) << (7 * (position - expected.bytesRead));
    if ((bytes[position] & 0x80) != 0) continue;
    expected.values.push_back(std::exchange(value, 0));
    expected.bytesRead = position + 1;
  }
  return expected;
}

// Returns at least `size` bytes of random varints, each of `minSize` to `maxSize` bytes.
std::string createRandomVarints(Random& random, size_t size, size_t minSize, size_t maxSize) {
  std::string run;
  while (run.size() < size) {
    for (char c : random.bytes(minSize + random.below(maxSize - minSize + 1))) {
      run += static_cast<char>(c | 0x80);
    }
    run.back() &= 0x7f;
  }
  return run;
}

// The buffers have only the capacity that the kernel requires, so ASan detects any overflow.
template <typename Unsigned>
void expectDecodes(const std::string& run) {
  const ReferenceResult expected = decodeBytewise(run);
  std::vector<uint8_t> padded(run.size() + kPadding, 0x55);
  std::ranges::copy(run, padded.begin());
  std::vector<Unsigned> out(expected.values.size() + (kVarintOutputSlack / sizeof(Unsigned)));
  const VarintsDecoded decoded = decodeVarints(Bytes(padded).first(run.size()), out.data());
  out.resize(decoded.count);
  ASSERT_EQ(out, std::vector<Unsigned>(expected.values.begin(), expected.values.end()));
  ASSERT_EQ(decoded.bytesRead, expected.bytesRead);
}

void expectKernelsAgree(const std::string& run) {
  expectDecodes<uint32_t>(run);
  expectDecodes<uint64_t>(run);
  EXPECT_EQ(countVarints(asBytes(run)),
            std::ranges::count_if(run, [](char c) { return (c & 0x80) == 0; }));
}

TEST(Varints, EveryMixOfSizes) {
  Random random(21);
  for (size_t minSize = 1; minSize <= 10; ++minSize) {
    for (size_t maxSize = minSize; maxSize <= 10; ++maxSize) {
      for (int round = 0; round < 8; ++round) {
        expectKernelsAgree(createRandomVarints(random, random.below(1200), minSize, maxSize));
      }
    }
  }
}

TEST(Varints, PayloadsTruncatedAtEveryLength) {
  Random random(22);
  for (const size_t maxSize : {1, 3, 10}) {
    const std::string run = createRandomVarints(random, 400, 1, maxSize);
    for (size_t size = 0; size <= run.size(); ++size) expectKernelsAgree(run.substr(0, size));
  }
}

TEST(Varints, ALongOrOverlongVarintAtEveryOffset) {
  Random random(23);
  for (const size_t size : {5, 10, 11, 70}) {
    for (size_t before = 0; before < 260; ++before) {
      std::string run = createRandomVarints(random, before, 1, 2);
      run += createRandomVarints(random, 1, size, size);
      expectKernelsAgree(run + createRandomVarints(random, 300, 1, 4));
    }
  }
}

TEST(Varints, AVarintMaySpanAChunkBoundary) {
  for (const size_t width : {1, 4, 8}) {
    for (size_t overhang = 0; overhang <= 10; ++overhang) {
      const size_t zeros = PackedVarints::kChunkSize - overhang;
      const Wire run = Wire().raw(std::string(zeros, '\0')).rawVarint(UINT64_MAX).rawVarint(1);
      Context context;
      Reader reader(context, Slice(run.str()));
      PackedVarints packed(reader, {.position = 0, .size = reader.size()});
      ASSERT_EQ(packed.count(), zeros + 2);
      std::vector<uint8_t> out(((zeros + 2) * width) + kVarintOutputSlack);
      size_t count = 0;
      while (!packed.done()) {
        const size_t added = packed.next(&out[count * width], width);
        ASSERT_NE(added, 0U);
        count += added;
      }
      const Wire expected = Wire().rawFixed(width == 1 ? 1 : UINT64_MAX, width).rawFixed(1, width);
      ASSERT_EQ(asText(out).substr(zeros * width, (count - zeros) * width), expected.str());
    }
  }
}

template <typename Integer>
void expectEncodes(const std::vector<uint64_t>& source, IntegerType type) {
  const std::vector<Integer> values(source.begin(), source.end());
  Wire expected;
  for (const Integer value : values) expected.rawVarint(static_cast<uint64_t>(value));
  std::vector<uint8_t> out(values.size() * kMaxVarintSize);
  const uint8_t* end = encodeVarints(reinterpret_cast<const uint8_t*>(values.data()), values.size(),
                                     type, out.data());
  ASSERT_EQ(asText(out).substr(0, end - out.data()), expected.str());
}

TEST(Varints, EncodesEveryMixOfMagnitudesAndSigns) {
  Random random(24);
  for (size_t maxBits = 1; maxBits <= 64; ++maxBits) {
    for (const bool hasNegatives : {false, true}) {
      std::vector<uint64_t> values(random.below(kMaxVarintBatchLength + 1));
      for (uint64_t& value : values) {
        value = load<uint64_t>(random.bytes(8).data()) >> (63 - random.below(maxBits));
        if (hasNegatives && random.below(2) == 0) value = ~value;
      }
      expectEncodes<int32_t>(values, IntegerType::kInt32);
      expectEncodes<uint32_t>(values, IntegerType::kUint32);
      expectEncodes<uint64_t>(values, IntegerType::kUint64);
    }
  }
}

TEST(Varints, AreWrittenInTheirShortestForm) {
  for (int bit = 0; bit < 64; ++bit) {
    for (const uint64_t value : {uint64_t{1} << bit, (uint64_t{1} << bit) - 1}) {
      std::vector<uint8_t> out(getVarintSize(value));
      EXPECT_EQ(writeVarint(out.data(), value), out.data() + out.size());
      EXPECT_EQ(asText(out), Wire().rawVarint(value).str());
    }
  }
}

}  // namespace
}  // namespace tensorproto::test
