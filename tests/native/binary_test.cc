// Differential tests of binary protobuf against libprotobuf.
#include <gtest/gtest.h>

#include "support/comparison.h"
#include "support/core.h"
#include "support/reference.h"
#include "support/types.h"
#include "support/wire.h"

namespace tensorproto::test {
namespace {

using core::InputMode;
using testing::AssertionResult;

AssertionResult agreesOnBinary(const std::string& type, std::string_view bytes) {
  const std::string difference = compareBinary(type, bytes);
  return AssertionResult(difference.empty()) << difference;
}

TEST(Binary, RandomMessagesAgree) {
  Random random(1);
  for (const std::string& type : listTestTypes(150)) {
    const std::string bytes = reference::createRandomMessage(type, random);
    ASSERT_TRUE(agreesOnBinary(type, bytes));
    const std::string canonical = reference::reencode(type, bytes).value();
    ASSERT_EQ(core::reencode(type, canonical).value, canonical) << type;
  }
}

TEST(Binary, ConcatenatedMessagesMerge) {
  Random random(2);
  for (const std::string& type : listTestTypes(60)) {
    std::string bytes;
    for (int i = 0; i < 3; ++i) bytes += reference::createRandomMessage(type, random);
    ASSERT_TRUE(agreesOnBinary(type, bytes));
  }
}

TEST(Binary, MessagesTruncatedAtEveryLengthAgree) {
  Random random(3);
  for (const std::string& type : listTestTypes(20)) {
    const std::string bytes =
        reference::createRandomMessage(type, random, {.fields = type.starts_with("test") ? 10 : 3});
    for (size_t size = 0; size < bytes.size(); ++size) {
      ASSERT_TRUE(agreesOnBinary(type, bytes.substr(0, size)));
    }
  }
}

TEST(Binary, FlippedBitsAgree) {
  Random random(4);
  for (const std::string& type : listTestTypes(100)) {
    const std::string original = reference::createRandomMessage(type, random, {.fields = 8});
    for (int round = 0; round < 8 && !original.empty(); ++round) {
      std::string bytes = original;
      char& byte = bytes[random.below(bytes.size())];
      byte ^= 1 << random.below(8);
      ASSERT_TRUE(agreesOnBinary(type, bytes));
    }
  }
}

TEST(Binary, SplicedMessagesAgree) {
  Random random(5);
  for (const std::string& type : listTestTypes(100)) {
    const std::string first = reference::createRandomMessage(type, random, {.fields = 8});
    const std::string second = reference::createRandomMessage(type, random, {.fields = 8});
    for (int round = 0; round < 4; ++round) {
      const std::string head = first.substr(0, random.below(first.size() + 1));
      ASSERT_TRUE(agreesOnBinary(type, head + second.substr(random.below(second.size() + 1))));
    }
  }
}

TEST(Binary, MessagesLargerThanTheWindowAgree) {
  constexpr size_t kWindow = 32 << 10;
  Random random(6);
  for (const std::string type : {kProto2, kProto3, "tensorflow.TensorProto"}) {
    for (const size_t maxRunLength : {8, 300, 3000, 40000}) {
      std::string bytes;
      while (bytes.size() < 3 * kWindow) {
        bytes += reference::createRandomMessage(type, random, {.maxRunLength = maxRunLength});
      }
      ASSERT_TRUE(agreesOnBinary(type, bytes));
      ASSERT_TRUE(agreesOnBinary(type, bytes.substr(0, kWindow + random.below(kWindow))));
      // `defersVarints` is for tensors: it does not validate the values of a closed enum.
      if (type == kProto2) continue;
      const std::string deferred =
          core::reencode(type, bytes, InputMode::kWindowDeferring).value.value();
      ASSERT_TRUE(reference::reencode(type, deferred) == reference::reencode(type, bytes)) << type;
    }
  }
}

TEST(Binary, FieldsAgreeAtEveryOffsetAroundAWindowBoundary) {
  Wire tail;
  tail.varint(536870911, UINT64_MAX).fixed64(1, 7).bytes(14, "a string across the edge");
  for (size_t before = 4040; before < 4110; ++before) {
    ASSERT_TRUE(agreesOnBinary(kProto3, Wire().bytes(14, std::string(before, 'x')).raw(tail)));
  }
}

TEST(Binary, NestingStopsAtTheSameDepth) {
  Wire messages;
  Wire groups;
  for (int depth = 1; depth <= 102; ++depth) {
    messages = Wire().bytes(17, messages);
    groups = Wire().group(500, groups);
    if (depth < 99) continue;
    EXPECT_TRUE(agreesOnBinary(kProto3, messages)) << depth;
    EXPECT_TRUE(agreesOnBinary(kProto3, groups)) << depth;
  }
  EXPECT_TRUE(core::reencode(kProto3, messages).failedWith(kLimitExceeded));
}

TEST(Binary, RequiredFieldsAreNamedByPath) {
  const Wire complete = Wire().varint(1, 5).varint(2, 1);
  const Wire bytes = Wire(complete).bytes(4, complete).bytes(4, Wire().varint(1, 5));
  EXPECT_TRUE(agreesOnBinary(kRequiredFields, bytes));
  EXPECT_EQ(core::reencode(kRequiredFields, bytes).error.path, "others[1].color");
}

TEST(Binary, AReplacedMapEntryNeedsNoRequiredField) {
  const Wire complete = Wire().varint(1, 5).varint(2, 1);
  const Wire incomplete = Wire().varint(1, 7).bytes(2, "");
  const Wire replacement = Wire().varint(1, 7).bytes(2, complete);
  EXPECT_TRUE(
      core::reencode(kRequiredFields, Wire(complete).bytes(5, incomplete).bytes(5, replacement))
          .value);
  EXPECT_FALSE(
      core::reencode(kRequiredFields, Wire(complete).bytes(5, replacement).bytes(5, incomplete))
          .value);
}

TEST(BinaryDifference, AProto2StringMustBeUtf8) {
  const Wire bytes = Wire().bytes(14, "\xff");
  EXPECT_TRUE(reference::reencode(kProto2, bytes));
  EXPECT_TRUE(core::reencode(kProto2, bytes).failedWith(kInvalidUtf8));
  EXPECT_TRUE(agreesOnBinary(kProto2, bytes));
}

TEST(BinaryDifference, ATagMustFit32Bits) {
  const Wire bytes = Wire().varint((uint64_t{1} << 29) + 3, 1);
  EXPECT_TRUE(reference::reencode(kProto3, bytes));
  EXPECT_TRUE(core::reencode(kProto3, bytes).failedWith(kInvalidBinary));
  EXPECT_TRUE(agreesOnBinary(kProto3, bytes));
}

}  // namespace
}  // namespace tensorproto::test
