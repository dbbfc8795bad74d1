#pragma once

#include <utility>

#include "message/message.h"
#include "wire/reader.h"

// The field numbers of an Event and its parts, and functions that read fields by those enumerators.
namespace tensorproto::summary {

enum class EventField : uint8_t {
  kWallTime = 1,
  kStep = 2,
  kGraphDef = 4,
  kSummary = 5,
  kTaggedRunMetadata = 8,
  kMetaGraphDef = 9,
};
enum class SummaryField : uint8_t { kValue = 1 };
enum class ValueField : uint8_t {
  kTag = 1,
  kSimpleValue = 2,
  kImage = 4,
  kHistogram = 5,
  kAudio = 6,
  kNodeName = 7,
  kTensor = 8,
  kMetadata = 9,
};
enum class MetadataField : uint8_t { kPluginData = 1, kDataClass = 4 };
enum class PluginField : uint8_t { kName = 1, kContent = 2 };

constexpr uint32_t makeFieldTag(auto number, WireType type = WireType::kLength) {
  return makeTag(std::to_underlying(number), type);
}

// Calls `visit(tag, field)` for each field in `range`, until it returns false.
[[gnu::always_inline]] inline bool forEachField(Reader& reader, Range range, auto visit) {
  for (WireField field{.end = range.position}; field.end < range.end();) {
    TRY(reader.readInline(field.end, range.end(), field));
    if (field.type == WireType::kStartGroup || field.type == WireType::kEndGroup) [[unlikely]] {
      WireField group = field;
      TRY(reader.skipGroup(group, range.end(), 0));
      field.end = group.end;
    }
    TRY(visit(makeTag(field.number, field.type), field));
  }
  return true;
}

// Calls `visit(payload)` for each length-delimited field `number` in `range`.
[[gnu::always_inline]] inline bool forEachChild(Reader& reader, Range range, auto number,
                                                auto visit) {
  return forEachField(reader, range, [&](uint32_t tag, const WireField& field) {
    return tag != makeFieldTag(number) || visit(field.payload());
  });
}

const Field& getField(const MessageType& type, auto number) {
  return *type.findByNumber(std::to_underlying(number));
}

const Field& getField(MessageRef message, auto number) { return getField(message.type(), number); }

// Returns the type Summary.Value.
inline const MessageType& getValueType(const MessageType& eventType) {
  const MessageType& summaryType = *getField(eventType, EventField::kSummary).message;
  return *getField(summaryType, SummaryField::kValue).message;
}

// Returns a null handle if the field is absent.
MessageRef findChild(MessageRef message, auto number) {
  const Field& field = getField(message, number);
  return message.has(field) ? message.child(field) : MessageRef();
}

// Returns the bits of a number, or 0 if the field is absent.
uint64_t getScalar(MessageRef message, auto number) {
  const Field& field = getField(message, number);
  return message.has(field) ? message.scalar(field) : 0;
}

Slice getSlice(MessageRef message, auto number) { return message.slice(getField(message, number)); }

}  // namespace tensorproto::summary
