#include "wire/reader.h"

#include <algorithm>

namespace tensorproto {

[[gnu::noinline]] bool Reader::read(uint32_t position, uint32_t limit, WireField& field) {
  const uint8_t* const start = peek(position);
  field.start = position;
  field.number = 0;
  uint64_t tag = 0;
  const uint8_t* next = readVarint(start, tag, kMaxVarint32Size);
  if (next != nullptr && static_cast<uint32_t>(next - start) > limit - position) {
    return failPastLimit(position, limit, next - start);
  }
  if (next == nullptr || tag < 8 || tag > UINT32_MAX) return failInvalidTag(position, limit);
  field.number = static_cast<uint32_t>(tag >> 3);
  field.type = static_cast<WireType>(tag & 7);
  uint64_t payloadSize = 0;
  if (field.type == WireType::kLength) {
    next = readVarint(next, field.value, kMaxVarint32Size);
    payloadSize = field.value;
  } else if (field.type == WireType::kVarint) {
    next = readVarint(next, field.value);
  } else if (field.type == WireType::kFixed32) {
    field.value = load<uint32_t>(next);
    next += 4;
  } else if (field.type == WireType::kFixed64) {
    field.value = load<uint64_t>(next);
    next += 8;
  } else if (field.type != WireType::kStartGroup && field.type != WireType::kEndGroup) {
    return failInvalidTag(position, limit);
  }
  if (next == nullptr) return failLongVarint(position);
  const uint64_t size = (next - start) + payloadSize;
  if (size > limit - position) return failPastLimit(position, limit, size);
  field.end = position + static_cast<uint32_t>(size);
  return true;
}

bool Reader::skipGroup(WireField& field, uint32_t limit, uint32_t depth) {
  if (field.type == WireType::kEndGroup) {
    return fail(field.start, kInvalidBinary, {"unmatched end-group tag for field ", field.number});
  }
  if (field.type != WireType::kStartGroup) return true;
  if (depth >= context_.limits.maxDepth) return failTooDeep(field.start);
  for (WireField inner; field.end < limit; field.end = inner.end) {
    TRY(read(field.end, limit, inner));
    if (inner.type == WireType::kEndGroup && inner.number == field.number) {
      field.end = inner.end;
      return true;
    }
    TRY(skipGroup(inner, limit, depth + 1));
  }
  return failUnclosedGroup(field.start, limit);
}

bool Reader::skipFields(Range range) {
  for (WireField field{.end = range.position}; field.end < range.end();) {
    TRY(read(field.end, range.end(), field) && skipGroup(field, range.end(), 0));
  }
  return true;
}

bool Reader::fail(uint32_t position, ErrorCode code, Fragments reason) {
  context_.fail(code, reason);
  context_.error.offset = getInputOffset(position);
  return false;
}

bool Reader::failLongVarint(uint32_t position) {
  return fail(position, kInvalidBinary,
              {"varint too long: the limit is 10 bytes, or 5 for a tag or length"});
}

bool Reader::failUnclosedGroup(uint32_t position, uint32_t limit) {
  return fail(position, limit == size() ? kTruncated : kInvalidBinary,
              {"group has no end-group tag"});
}

bool Reader::failTooDeep(uint32_t position) {
  context_.failTooDeep();
  context_.error.offset = getInputOffset(position);
  return false;
}

bool Reader::isZeroFrom(uint32_t position) {
  while (position < size()) {
    const Bytes bytes =
        view({.position = position, .size = std::min(size() - position, kCapacity)});
    if (std::ranges::any_of(bytes, [](uint8_t byte) { return byte != 0; })) return false;
    position += bytes.size();
  }
  return true;
}

bool Reader::failInvalidTag(uint32_t position, uint32_t limit) {
  if (limit == size() && isZeroFrom(position)) {
    return fail(position, kInvalidBinary,
                {"the message is padded with ", formatCount(limit - position, "zero byte"),
                 ", as when an array is declared longer than its values; pass only the first ",
                 formatCount(position, "byte")});
  }
  uint64_t tag = 0;
  readVarint(peek(position), tag, kMaxVarint32Size);
  return fail(position, kInvalidBinary,
              {"invalid tag ", tag, " (field number ", tag >> 3, ", wire type ", tag & 7,
               "); the input is corrupt or is not binary protobuf"});
}

bool Reader::failPastLimit(uint32_t position, uint32_t limit, uint64_t fieldSize) {
  const bool isTruncated = limit == size();
  fail(position, isTruncated ? kTruncated : kInvalidBinary,
       {isTruncated ? "the input ends inside a field" : "a field overruns its message",
        ": expected ", fieldSize, " bytes, got ", limit - position});
  return context_.setMismatch(fieldSize, limit - position);
}

}  // namespace tensorproto
