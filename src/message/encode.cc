#include "message/encode.h"

#include <ranges>

#include "message/maps.h"
#include "message/message_set.h"
#include "message/required.h"

namespace tensorproto {
namespace {

bool isZigzag(const Field& field) {
  return field.kind == Kind::kSint32 || field.kind == Kind::kSint64;
}

// Requires the slot of a list of strings, bytes or messages.
[[gnu::always_inline]] inline auto viewInReverse(const Value& slot) {
  const Bytes list = slot.slice.bytes();
  return std::span(reinterpret_cast<const Value*>(list.data()), list.size() / sizeof(Value)) |
         std::views::reverse;
}

// Encodes in reverse order; see Writer.
class Encoder {
 public:
  explicit Encoder(Writer& writer) : writer_(writer) {}

  void encodeFields(MessageRef message) { encodeFields(message.type(), message.asValue().slots); }

 private:
  // WebAssembly passes structs through memory, so the non-inlined functions take only scalars.
  [[gnu::noinline]] void encodeFields(const MessageType& type, Value* slots) {
    const MessageRef message(type, slots);
    if (!message.unknown().empty()) [[unlikely]] {
      writer_.prependLongSlice(Slice(message.unknown()));
    }
    message.forEachInReverse([&](const Field& field) __attribute__((always_inline)) {
      const Value& value = message.stored(field);
      switch (field.codec) {
        case Codec::kInteger:
        case Codec::kBool:
          if (const uint64_t bits = message.scalar(field); bits != 0 || field.hasPresence) {
            writer_.prependField(field.tag, bits);
          }
          break;
        case Codec::kString:
        case Codec::kBytes:
        case Codec::kPackedFixed:
          if (field.hasPresence || value.slice.size() != 0) encodeSlice(field, value.slice);
          break;
        case Codec::kMessage:
          encodeChild(field, value.slots);
          break;
        case Codec::kStringList:
        case Codec::kBytesList:
          for (const Value& item : viewInReverse(value)) encodeSlice(field, item.slice);
          break;
        case Codec::kMap:
          encodeMap(type, slots, field);
          break;
        case Codec::kMessageList:
          for (const Value& item : viewInReverse(value)) encodeChild(field, item.slots);
          break;
        case Codec::kPackedInteger:
          if (value.slice.size() != 0) encodePacked(field, value.slice);
          break;
        case Codec::kOther:
          encodeOther(type, slots, field);
      }
    });
  }

  [[gnu::always_inline]] void encodeSlice(const Field& field, const Slice& slice) {
    writer_.prependSlice(slice);
    writer_.prependField(field.tag, slice.size());
  }

  [[gnu::always_inline]] void encodeChild(const Field& field, Value* slots) {
    const uint64_t sizeBefore = writer_.size();
    encodeFields(*field.message, slots);
    writer_.prependField(field.tag, writer_.size() - sizeBefore);
  }

  // A map entry always has both fields, so its presence bits are not checked.
  [[gnu::noinline]] void encodeMap(const MessageType& type, Value* slots, const Field& map) {
    const Field& key = map.message->key();
    const Field& value = map.message->value();
    const bool isCommon = key.codec == Codec::kString && value.codec == Codec::kMessage;
    for (const Value& item : getSortedEntries({type, slots}, map).values() | std::views::reverse) {
      if (!isCommon) {
        encodeChild(map, item.slots);
        continue;
      }
      const MessageRef entry(*map.message, item.slots);
      const uint64_t sizeBefore = writer_.size();
      encodeChild(value, entry.stored(value).slots);
      encodeSlice(key, entry.stored(key).slice);
      writer_.prependField(map.tag, writer_.size() - sizeBefore);
    }
  }

  [[gnu::noinline]] void encodeOther(const MessageType& type, Value* slots, const Field& field) {
    const MessageRef message(type, slots);
    if (!message.isSet(field)) return;
    const Value& value = message.stored(field);
    if (field.isScalar()) {
      field.isRepeated ? encodeScalars(field, value.slice)
                       : encodeScalar(field, message.scalar(field));
    } else if (type.isMessageSet) {
      encodeMessageSetItem(field, message.child(field));
    } else if (field.isRepeated) {
      for (const Value& item : viewInReverse(value)) encodeGroup(field, item.slots);
    } else {
      encodeGroup(field, value.slots);
    }
  }

  void encodeScalar(const Field& field, uint64_t bits) {
    if (field.wireType == WireType::kVarint) {
      writer_.prependField(field.tag, isZigzag(field) ? zigzag(bits) : bits);
      return;
    }
    uint8_t* to = writer_.prepend(field.width);
    field.width == 4 ? store<uint32_t>(to, bits) : store(to, bits);
    writer_.prependVarint(field.tag);
  }

  void encodeScalars(const Field& field, const Slice& elements) {
    if (field.isPacked) {
      encodePacked(field, elements);
      return;
    }
    const List list(field, elements.bytes());
    for (uint32_t i = list.size(); i-- > 0;) encodeScalar(field, list[i].bits);
  }

  [[gnu::noinline]] void encodePacked(const Field& field, const Slice& elements) {
    constexpr uint32_t kMinBatchBytes = 40;
    const uint64_t sizeBefore = writer_.size();
    if (field.wireType != WireType::kVarint || field.kind == Kind::kBool ||
        !elements.isResident()) {
      writer_.prependSlice(elements);
    } else if (isZigzag(field) || elements.size() < kMinBatchBytes) {
      const List list(field, elements.bytes());
      for (uint32_t i = list.size(); i-- > 0;) {
        writer_.prependVarint(isZigzag(field) ? zigzag(list[i].bits) : list[i].bits);
      }
    } else if (field.width == 8) {
      writer_.prependVarints<uint64_t>(elements.bytes());
    } else if (field.isSignedInteger) {
      writer_.prependVarints<int32_t>(elements.bytes());
    } else {
      writer_.prependVarints<uint32_t>(elements.bytes());
    }
    writer_.prependField(field.tag, writer_.size() - sizeBefore);
  }

  COLD void encodeGroup(const Field& field, Value* slots) {
    writer_.prependVarint(makeTag(field.number, WireType::kEndGroup));
    encodeFields(*field.message, slots);
    writer_.prependVarint(field.tag);
  }

  COLD void encodeMessageSetItem(const Field& field, MessageRef extension) {
    writer_.prependVarint(makeTag(kMessageSetItem, WireType::kEndGroup));
    const uint64_t sizeBefore = writer_.size();
    encodeFields(extension);
    writer_.prependField(makeTag(kMessageSetPayload, WireType::kLength),
                         writer_.size() - sizeBefore);
    writer_.prependField(makeTag(kMessageSetTypeId, WireType::kVarint), field.number);
    writer_.prependVarint(makeTag(kMessageSetItem, WireType::kStartGroup));
  }

  Writer& writer_;
};

}  // namespace

bool encode(Context& context, MessageRef message, Writer& writer) {
  TRY(checkRequired(context, message));
  Encoder(writer).encodeFields(message);
  return writer.size() <= context.limits.maxMessageBytes || context.failTooLarge(writer.size());
}

bool haveEqualEncoding(Arena& arena, MessageRef a, MessageRef b) {
  Writer left(arena);
  Writer right(arena);
  Encoder(left).encodeFields(a);
  Encoder(right).encodeFields(b);
  return left.size() == right.size() && isEqualText(asText(left.join()), asText(right.join()));
}

}  // namespace tensorproto
