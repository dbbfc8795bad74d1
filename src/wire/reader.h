#pragma once

#include <cstdint>

#include "base/context.h"
#include "wire/varint.h"
#include "wire/window.h"
#include "wire/wire_type.h"

namespace tensorproto {

// One field in wire format.
struct WireField {
  uint32_t number = 0;
  WireType type = WireType::kVarint;
  // The positions of the tag and of the end of the field. For a group, `end` is the end of the tag.
  uint32_t start = 0;
  uint32_t end = 0;
  // The numeric value, or the size of a length-delimited payload.
  uint64_t value = 0;

  [[nodiscard]] Range payload() const {
    const auto size = static_cast<uint32_t>(value);
    return {.position = end - size, .size = size};
  }
  [[nodiscard]] Range range() const { return {.position = start, .size = end - start}; }
};

// Splits bytes into wire-format fields, without a schema.
class Reader : public Window {
 public:
  Reader(Context& context, Slice bytes) : Window(context, bytes), context_(context) {}

  // Reads the field at `position`, which must end by `limit`. On failure `field.number` is set if
  // the tag could be read.
  bool read(uint32_t position, uint32_t limit, WireField& field);

  // An inline variant of `read` for hot loops. Most fields start with a one-byte tag and a one-byte
  // value or size; keeping the other cases out of line reduces register pressure in the loop.
  [[gnu::always_inline]] bool readInline(uint32_t position, uint32_t limit, WireField& field) {
    const uint32_t head = load<uint16_t>(peek(position));
    const uint32_t number = (head & 0xff) >> 3;
    const uint32_t value = head >> 8;
    const auto type = static_cast<WireType>(head & 7);
    const uint32_t size = 2 + (type == WireType::kLength ? value : 0);
    // The mask requires no continuation bits, and wire type kVarint or kLength.
    if ((head & 0x8085) == 0 && number != 0 && size <= limit - position) [[likely]] {
      field = {.number = number,
               .type = type,
               .start = position,
               .end = position + size,
               .value = value};
      return true;
    }
    WireField other;
    const bool wasRead = read(position, limit, other);
    field = other;
    return wasRead;
  }

  // Moves `field.end` past the group that `field` starts. Fails on an unmatched end-group tag.
  bool skipGroup(WireField& field, uint32_t limit, uint32_t depth);

  // Returns whether `range` consists of complete, valid fields.
  bool skipFields(Range range);

  // The fail functions record an error at `position` and return false.
  COLD bool fail(uint32_t position, ErrorCode code, Fragments reason);
  COLD bool failLongVarint(uint32_t position);
  COLD bool failUnclosedGroup(uint32_t position, uint32_t limit);
  COLD bool failTooDeep(uint32_t position);

 private:
  COLD bool failInvalidTag(uint32_t position, uint32_t limit);
  COLD bool failPastLimit(uint32_t position, uint32_t limit, uint64_t fieldSize);
  bool isZeroFrom(uint32_t position);

  Context& context_;
};

}  // namespace tensorproto
