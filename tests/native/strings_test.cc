// Differential tests of UTF-8 validation, escaping and float printing against libprotobuf.
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "base/numbers.h"
#include "base/utf8.h"
#include "support/reference.h"
#include "text/escape.h"

namespace tensorproto::test {
namespace {

void expectUtf8Agrees(const std::string& text) {
  std::optional<size_t> expected;
  if (reference::isUtf8(text)) {
    expected = 0;
    for (const uint8_t c : asBytes(text)) *expected += c >= 0xf0 ? 2 : ((c & 0xc0) != 0x80 ? 1 : 0);
  }
  // The buffer has the exact size, so that ASan detects a read past the end.
  const std::vector<uint8_t> exact(text.begin(), text.end());
  ASSERT_EQ(getUtf16Length(asText(exact)), expected) << reference::escape(text);
}

TEST(Utf8, EveryLeadByteWithEveryContinuationClass) {
  for (int lead = 0x80; lead <= 0xff; ++lead) {
    for (const int second : {0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0}) {
      for (const char* rest : {"", "\x80", "\xbf\xbf", "\x80x", "\x80\x80\x80"}) {
        expectUtf8Agrees(std::string{static_cast<char>(lead), static_cast<char>(second)} + rest);
      }
    }
  }
}

TEST(Utf8, AnInvalidByteAtEveryOffsetInAscii) {
  for (size_t size = 1; size < 70; ++size) {
    for (size_t position = 0; position < size; ++position)
      expectUtf8Agrees(std::string(size, 'a').replace(position, 1, "\xe9"));
  }
}

TEST(Utf8, RandomTextCompleteAndTruncated) {
  Random random(31);
  for (int round = 0; round < 1000; ++round) {
    const std::string text = random.utf8(random.below(30));
    expectUtf8Agrees(text);
    expectUtf8Agrees(text.substr(0, random.below(text.size() + 1)));
  }
}

TEST(Utf8, EveryCodePointExceptSurrogatesRoundTrips) {
  for (uint32_t value = 0; value <= 0x10ffff; ++value) {
    char text[4];
    const char* end = encodeUtf8(text, value);
    ASSERT_EQ(decodeUtf8({text, end}).value, value >= 0xd800 && value < 0xe000 ? 0 : value);
  }
}

void expectEscapeAgrees(const std::string& bytes) {
  const std::vector<uint8_t> exact(bytes.begin(), bytes.end());
  Buffer out;
  appendEscaped(out, exact);
  ASSERT_EQ(out.text(), '"' + reference::escape(bytes) + '"');
}

TEST(Escape, EveryByteAtEveryOffsetInAVector) {
  for (int byte = 0; byte < 256; ++byte) {
    for (size_t position = 0; position < 35; ++position) {
      expectEscapeAgrees(std::string(35, 'a').replace(position, 1, 1, static_cast<char>(byte)));
    }
  }
}

TEST(Escape, LongRandomRuns) {
  Random random(32);
  for (int round = 0; round < 20; ++round) {
    expectEscapeAgrees(random.bytes(random.below(10000)));
    expectEscapeAgrees(random.utf8(random.below(3000)));
  }
}

void expectSameOutput(float value) {
  char text[kMaxNumberText];
  ASSERT_EQ(std::string(text, printFloat(text, value)), reference::printFloat(value));
}

void expectSameOutput(double value) {
  char text[kMaxNumberText];
  ASSERT_EQ(std::string(text, printDouble(text, value)), reference::printDouble(value));
}

template <typename T>
void expectSameOutputForNeighbors(T value) {
  for (const T neighbor :
       {value, -value, std::nextafter(value, T{0}), std::nextafter(value, 2 * value)}) {
    expectSameOutput(neighbor);
  }
}

TEST(FloatPrinting, RandomBits) {
  Random random(33);
  for (int round = 0; round < 20000 && !HasFailure(); ++round) {
    expectSameOutput(std::bit_cast<float>(static_cast<uint32_t>(random.bits())));
    expectSameOutput(std::bit_cast<double>(random.bits()));
  }
}

TEST(FloatPrinting, Subnormals) {
  Random random(34);
  for (int round = 0; round < 2000 && !HasFailure(); ++round) {
    expectSameOutput(
        std::bit_cast<float>(static_cast<uint32_t>(random.generateVariableWidth() % (1U << 23))));
    expectSameOutput(std::bit_cast<double>(random.generateVariableWidth() >> 12));
  }
}

TEST(FloatPrinting, ShortDecimalsAndTheirNeighbors) {
  Random random(35);
  for (int round = 0; round < 5000 && !HasFailure(); ++round) {
    const std::string digits = std::to_string(random.generateVariableWidth() % 10000000);
    const double value = parseDouble(digits + "e" + std::to_string((round % 90) - 50));
    expectSameOutputForNeighbors(value);
    expectSameOutputForNeighbors(static_cast<float>(value));
  }
}

TEST(FloatPrinting, PowersOfTwoAndTheirNeighbors) {
  for (int exponent = -1075; exponent <= 1024 && !HasFailure(); ++exponent) {
    expectSameOutputForNeighbors(std::ldexp(1.0, exponent));
    expectSameOutputForNeighbors(std::ldexp(1.0F, exponent));
  }
}

}  // namespace
}  // namespace tensorproto::test
