#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "wire/wire_type.h"

namespace tensorproto {

// A field's type, numbered as in FieldDescriptorProto.
enum class Kind : uint8_t {
  kDouble = 1,
  kFloat,
  kInt64,
  kUint64,
  kInt32,
  kFixed64,
  kFixed32,
  kBool,
  kString,
  kGroup,
  kMessage,
  kBytes,
  kUint32,
  kEnum,
  kSfixed32,
  kSfixed64,
  kSint32,
  kSint64,
};

struct KindTraits {
  std::string_view name;
  WireType wireType;
  // The size of a number, bool or enum in memory; 0 for the other kinds.
  uint8_t width = 0;
  bool isSignedInteger = false;
};

inline constexpr std::array<KindTraits, 18> kKindTraits = {{
    {"double", WireType::kFixed64, 8},
    {"float", WireType::kFixed32, 4},
    {"int64", WireType::kVarint, 8, true},
    {"uint64", WireType::kVarint, 8},
    {"int32", WireType::kVarint, 4, true},
    {"fixed64", WireType::kFixed64, 8},
    {"fixed32", WireType::kFixed32, 4},
    {"bool", WireType::kVarint, 1},
    {"string", WireType::kLength},
    {"message", WireType::kStartGroup},
    {"message", WireType::kLength},
    {"bytes", WireType::kLength},
    {"uint32", WireType::kVarint, 4},
    {"enum", WireType::kVarint, 4, true},
    {"sfixed32", WireType::kFixed32, 4, true},
    {"sfixed64", WireType::kFixed64, 8, true},
    {"sint32", WireType::kVarint, 4, true},
    {"sint64", WireType::kVarint, 8, true},
}};

constexpr const KindTraits& getTraits(Kind kind) {
  return kKindTraits[static_cast<size_t>(kind) - 1];
}

}  // namespace tensorproto
