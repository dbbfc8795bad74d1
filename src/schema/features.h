#pragma once

#include <cstdint>

#include "schema/descriptor.h"

namespace tensorproto {

// The edition features that affect encoding. proto2 and proto3 are two sets of default values.
struct Features {
  enum class Presence : uint8_t { kExplicit = 1, kImplicit, kRequired };

  Presence presence = Presence::kExplicit;
  bool closesEnums = false;
  bool packs = true;
  bool delimitsMessages = false;

  // Returns these features, overridden by the FeatureSet `set`.
  [[nodiscard]] Features applyOverrides(const Descriptor& set) const {
    namespace number = descriptor::features;
    constexpr uint64_t kClosed = 2, kPacked = 1, kDelimited = 2;
    const auto hasValue = [&](uint32_t feature, uint64_t value, bool inherited) {
      return set.getInteger(feature, inherited ? value : 0) == value;
    };
    return {
        .presence = static_cast<Presence>(
            set.getInteger(number::kPresence, static_cast<uint64_t>(presence))),
        .closesEnums = hasValue(number::kEnumType, kClosed, closesEnums),
        .packs = hasValue(number::kRepeatedEncoding, kPacked, packs),
        .delimitsMessages = hasValue(number::kMessageEncoding, kDelimited, delimitsMessages),
    };
  }
};

inline constexpr Features kProto2Features{.closesEnums = true, .packs = false};
inline constexpr Features kProto3Features{.presence = Features::Presence::kImplicit};

}  // namespace tensorproto
