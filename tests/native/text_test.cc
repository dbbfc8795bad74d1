// Differential tests of text format against libprotobuf.
#include <gtest/gtest.h>

#include "support/comparison.h"
#include "support/core.h"
#include "support/reference.h"
#include "support/types.h"

namespace tensorproto::test {
namespace {

testing::AssertionResult agreesOnText(const std::string& type, std::string_view text) {
  const std::string difference = compareText(type, text);
  return testing::AssertionResult(difference.empty()) << difference;
}

std::string createRandomText(const std::string& type, Random& random, int fields) {
  return reference::binaryToText(
      type, reference::createRandomMessage(type, random, {.fields = fields, .hasUnknown = false}));
}

// Replaces up to two characters with a token, which may be empty. It never inserts a CR, which a
// TextDifference test covers.
std::string mutateText(std::string text, Random& random) {
  const auto token = random.pick<std::string_view>(
      {"",   "",  "",    " ",   "\n", "\t",  ":",  ",",   ";",       "{",   "}",
       "<",  ">", "[",   "]",   "[]", "-",   "+",  ".",   "0",       "1",   "9",
       "0x", "e", "e-",  "f",   "t",  "_",   "\"", "'",   "\"\"",    "\\",  "\\x",
       "#",  "/", "inf", "nan", "é",  "\\7", "\f", "\\u", "\\u00e9", "\\U", "99999999999"});
  const size_t position = random.below(text.size() + 1);
  return text.replace(position, random.below(3), token);
}

TEST(Text, PrintsAsLibprotobufDoes) {
  Random random(11);
  for (const std::string& type : listTestTypes(150)) {
    std::string bytes = reference::createRandomMessage(type, random);
    // A map entry with an undeclared closed enum value is an unknown field. libprotobuf normalizes
    // it during parsing and the core preserves it, so both start from the normalized bytes.
    if (type == kProto2) bytes = reference::reencode(type, bytes).value();
    ASSERT_EQ(core::binaryToText(type, bytes).value.value(), reference::binaryToText(type, bytes))
        << type;
  }
}

TEST(Text, EachParsesTheOthersText) {
  Random random(12);
  for (const std::string& type : listTestTypes(100)) {
    const std::string bytes = reference::createRandomMessage(type, random, {.hasUnknown = false});
    const std::string expected = reference::binaryToText(type, bytes);
    const std::string parsed = core::textToBinary(type, expected).value.value();
    ASSERT_EQ(parsed, reference::textToBinary(type, core::binaryToText(type, bytes).value.value()))
        << expected;
    ASSERT_EQ(core::binaryToText(type, parsed).value, expected);
  }
}

TEST(Text, MutatedTextAgrees) {
  Random random(13);
  for (const std::string& type : listTestTypes(200)) {
    const std::string text = createRandomText(type, random, 4);
    for (int round = 0; round < 12; ++round)
      EXPECT_TRUE(agreesOnText(type, mutateText(text, random)));
  }
}

TEST(Text, ConcatenatedAndTruncatedTextAgrees) {
  Random random(14);
  for (const std::string& type : listTestTypes(100)) {
    std::string text = createRandomText(type, random, 4);
    text += createRandomText(type, random, 4);
    EXPECT_TRUE(agreesOnText(type, text));
    EXPECT_TRUE(agreesOnText(type, text.substr(0, random.below(text.size() + 1))));
  }
}

TEST(Text, EverySpellingOfAValueAgreesInEveryKind) {
  for (const std::string field :
       {"one_double", "one_float", "one_int32", "one_int64", "one_uint32", "one_uint64", "one_bool",
        "one_string", "one_bytes", "one_color", "one_everything", "packed_sint32", "by_bool"}) {
    for (const char* value : {"0",
                              "-0",
                              "- 1",
                              "+1",
                              "2",
                              "017",
                              "08",
                              "00",
                              "0x1F",
                              "-0X1f",
                              "0x",
                              "1.",
                              ".5",
                              ".",
                              "1f",
                              "1.5F",
                              "01.5",
                              "1e3",
                              "1e",
                              "1e+",
                              "1e999",
                              "1e-999",
                              "3.4028235e38",
                              "3.4028236e38",
                              "1e-45",
                              "2147483647",
                              "2147483648",
                              "-2147483648",
                              "-2147483649",
                              "4294967295",
                              "4294967296",
                              "9223372036854775808",
                              "-9223372036854775808",
                              "18446744073709551615",
                              "18446744073709551616",
                              "inf",
                              "-Infinity",
                              "NaN",
                              "-nan",
                              "true",
                              "True",
                              "TRUE",
                              "t",
                              "f",
                              "RED",
                              "-RED",
                              "red",
                              "''",
                              "'a' \"b\"",
                              R"('\x4\x414\7\777\a\?')",
                              R"('\X41')",
                              R"('\u20ac\U0001F600')",
                              R"('\q')",
                              "{}",
                              "<>",
                              "{>",
                              "[]",
                              "[1, 2]",
                              "[1,]",
                              "[{}, <>]",
                              "1;",
                              "1,",
                              "1;;"}) {
      for (const char* type : {kProto2, kProto3}) {
        EXPECT_TRUE(agreesOnText(type, field + ": " + value));
        EXPECT_TRUE(agreesOnText(type, field + " " + value));
      }
    }
  }
}

TEST(TextDifference, AStringMustBeUtf8) {
  const char* text = R"(one_string: "\377")";
  EXPECT_TRUE(reference::textToBinary(kProto2, text));
  EXPECT_TRUE(core::textToBinary(kProto2, text).failedWith(kInvalidUtf8));
}

TEST(TextDifference, SurrogateEscapesAreRejected) {
  const char* text = R"(one_string: "\ud83d\ude00")";
  EXPECT_TRUE(reference::textToBinary(kProto3, text));
  EXPECT_TRUE(core::textToBinary(kProto3, text).failedWith(kInvalidText));
}

TEST(TextDifference, ATokenAfterALoneCarriageReturnInACommentIsAnError) {
  const char* text = "# note\rone_int32: 1";
  EXPECT_EQ(reference::textToBinary(kProto3, text), "");
  EXPECT_TRUE(core::textToBinary(kProto3, text).failedWith(kInvalidText));
}

}  // namespace
}  // namespace tensorproto::test
