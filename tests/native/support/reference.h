#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/random.h"

// Wraps libprotobuf in a string-based interface, so that its headers are compiled only once. It
// supports the built-in types and those of tests/native/schemas.
namespace tensorproto::test::reference {

const std::string& getDescriptorSet();
std::vector<std::string> listBuiltinTypes();

// These functions return nullopt if libprotobuf rejects the input. Their output is deterministic.
std::optional<std::string> reencode(const std::string& type, std::string_view bytes);
std::optional<std::string> textToBinary(const std::string& type, std::string_view text);
std::optional<std::string> jsonToBinary(const std::string& type, std::string_view json);

std::string binaryToText(const std::string& type, std::string_view bytes);

std::string printFloat(float value);
std::string printDouble(double value);
std::string escape(std::string_view bytes);
bool isUtf8(std::string_view bytes);

struct GeneratorOptions {
  // The approximate total number of fields to write, at all depths.
  int fields = 24;
  // The maximum number of elements in a packed payload, and of segments in a string.
  size_t maxRunLength = 6;
  // Whether to write unknown fields and undeclared closed enum values, which text cannot represent.
  bool hasUnknown = true;
};

// Returns a valid, non-canonical encoding: fields occur in any order and more than once, packed or
// unpacked, and with padded varints.
std::string createRandomMessage(const std::string& type, Random& random,
                                GeneratorOptions options = {});

}  // namespace tensorproto::test::reference
