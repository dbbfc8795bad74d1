#pragma once

#include <cstdint>

#include "schema/types.h"
#include "wire/reader.h"

namespace tensorproto {

// A MessageSet encodes each extension as a group with the extension's number and payload.
inline constexpr uint32_t kMessageSetItem = 1;
inline constexpr uint32_t kMessageSetTypeId = 2;
inline constexpr uint32_t kMessageSetPayload = 3;

struct MessageSetItem {
  const Field* field = nullptr;
  Range payload;
};

// Reads the extension in `group`, which skipGroup has validated. The result's `field` is null if
// the group is not an item, or if `set` does not define the extension.
inline MessageSetItem readMessageSetItem(Reader& reader, const MessageType& set,
                                         const WireField& group, uint32_t bodyStart) {
  if (group.number != kMessageSetItem || group.type != WireType::kStartGroup) return {};
  MessageSetItem item;
  // If the type ID or the payload is repeated, libprotobuf uses the first.
  bool hasId = false;
  bool hasPayload = false;
  for (WireField wire{.end = bodyStart}; reader.read(wire.end, group.end, wire) &&
                                         wire.type != WireType::kEndGroup &&
                                         reader.skipGroup(wire, group.end, 0);) {
    if (wire.number == kMessageSetTypeId && wire.type == WireType::kVarint && !hasId) {
      item.field = set.findByNumber(static_cast<uint32_t>(wire.value));
      hasId = true;
    } else if (wire.number == kMessageSetPayload && wire.type == WireType::kLength && !hasPayload) {
      item.payload = wire.payload();
      hasPayload = true;
    }
  }
  return hasPayload ? item : MessageSetItem{};
}

}  // namespace tensorproto
