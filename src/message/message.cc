#include "message/message.h"

#include <algorithm>

namespace tensorproto {

[[gnu::noinline]] uint8_t* MessageRef::growList(Arena& arena, const uint8_t* old, size_t size,
                                                uint64_t requiredSize) {
  uint8_t* list = allocateList(arena, std::max(requiredSize, uint64_t{2} * size));
  copyBytes(list, {old, size});
  return list;
}

[[gnu::noinline]] void MessageRef::clearOneof(Value* slots, const Oneof& oneof) {
  for (const Field* member : oneof.members) clearSlot(slots, member->index);
}

const Field* MessageRef::findActiveMember(const Oneof& oneof) const {
  if (isEmpty()) return nullptr;
  for (const Field* member : oneof.members) {
    if (has(*member)) return member;
  }
  return nullptr;
}

}  // namespace tensorproto
