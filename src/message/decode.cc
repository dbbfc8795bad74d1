#include "message/decode.h"

#include <algorithm>
#include <array>

#include "message/maps.h"
#include "message/message_set.h"
#include "message/path.h"
#include "message/required.h"
#include "wire/packed.h"
#include "wire/reader.h"

namespace tensorproto {
namespace {

uint64_t convertWireScalar(const Field& field, uint64_t value) {
  if (field.kind == Kind::kBool) return value != 0 ? 1 : 0;
  if (field.kind == Kind::kSint32) return unzigzag(static_cast<uint32_t>(value));
  return field.kind == Kind::kSint64 ? unzigzag(value) : value;
}

// The state of one message being decoded. Frames form an explicit stack, root first, because in
// WebAssembly a function call for each message would cost more than decoding it.
struct Frame {
  // The parent's field that contains this message, or null for the root.
  const Field* field;
  const MessageType* type;
  Value* slots;
  uint32_t limit;

  [[nodiscard]] MessageRef message() const { return {*type, slots}; }
};

class Decoder {
 public:
  // NOLINTNEXTLINE(*-member-init): a frame is initialized when it is pushed.
  Decoder(Context& context, Slice bytes, DecodeOptions options)
      : context_(context), arena_(context.arena), reader_(context, bytes), options_(options) {
    const uint32_t maxDepth = std::min(context.limits.maxDepth, kMaxRecursionDepth);
    maxDepthFrame_ = &frames_[maxDepth - std::min(options.depth, maxDepth)];
  }

  bool decodeRoot(MessageRef message) {
    frames_[0] = {nullptr, &message.type(), message.asValue().slots, reader_.size()};
    if (decodeFields(frames_.data(), 0)) return true;
    if (options_.depth == 0 && resemblesText()) {
      context_.error.reason += "; the input looks like text format or JSON";
      context_.setHint(ErrorHint::kParseText);
    }
    return false;
  }

 private:
  COLD bool resemblesText() {
    constexpr uint32_t kMinSampleSize = 8;
    constexpr uint32_t kMaxSampleSize = 512;
    const Bytes sample =
        reader_.view({.position = 0, .size = std::min(reader_.size(), kMaxSampleSize)});
    // A leading newline (0x0a) is also the most common first tag.
    return sample.size() >= kMinSampleSize && sample[0] != '\n' &&
           std::ranges::all_of(sample, [](uint8_t byte) {
             return byte >= ' ' || byte == '\t' || byte == '\n' || byte == '\r';
           });
  }

  // Decodes into the message of `base`. For a group, sets `base->limit` to the end of its end tag.
  [[gnu::noinline]] bool decodeFields(Frame* const base, uint32_t position) {
    const uint32_t start = position;
    Frame* frame = base;
    // Copies of the current frame, since reloading them would delay each field.
    MessageRef message = frame->message();
    uint32_t limit = frame->limit;
    for (;;) {
      if (position == limit) {
        if (frame == base) return !isGroup(*base) || failUnclosedGroup(base, start);
        finishFrame(*frame--);
        message = frame->message();
        limit = frame->limit;
        continue;
      }
      WireField wire;
      if (!reader_.readInline(position, limit, wire)) return setErrorPath(frame, wire.number);
      position = wire.end;
      const Field* field = message.type().findByNumber(wire.number);
      const bool isExpected = field != nullptr && field->tag == makeTag(wire.number, wire.type);
      Value value;
      switch (isExpected ? field->codec : Codec::kOther) {
        case Codec::kBool:
          wire.value = wire.value != 0 ? 1 : 0;
          [[fallthrough]];
        case Codec::kInteger:
          message.set(*field, {.bits = wire.value});
          continue;
        case Codec::kString:
        case Codec::kStringList:
          if (!makeString(context_, asText(reader_.view(wire.payload())), value)) {
            return failNotUtf8(wire.start) || setErrorPath(frame, wire.number);
          }
          field->isRepeated ? message.append(arena_, *field, value) : message.set(*field, value);
          continue;
        case Codec::kBytes:
        case Codec::kBytesList:
          value.slice = reader_.slice(wire.payload());
          field->isRepeated ? message.append(arena_, *field, value) : message.set(*field, value);
          continue;
        case Codec::kMap:
          if (field->message->value().enumeration != nullptr) break;
          [[fallthrough]];
        case Codec::kMessage:
        case Codec::kMessageList:
          if (frame == maxDepthFrame_) return reader_.failTooDeep(wire.start);
          message = message.addChild(arena_, *field);
          limit = wire.end;
          *++frame = {field, field->message, message.asValue().slots, limit};
          position = wire.payload().position;
          continue;
        case Codec::kPackedFixed:
        case Codec::kPackedInteger:
          if (decodeShortList(message, *field, wire.payload())) continue;
          break;
        case Codec::kOther:
          break;
      }
      if (wire.type == WireType::kEndGroup && isGroup(*frame) &&
          wire.number == frame->field->number) {
        frame->limit = wire.end;
        return true;
      }
      // The copy allows `wire` to stay in registers.
      WireField other = wire;
      TRY(decodeOther(frame, field, other));
      position = other.end;
    }
  }

  static bool isGroup(const Frame& frame) {
    return frame.field != nullptr && frame.field->kind == Kind::kGroup;
  }

  [[gnu::always_inline]] void finishFrame(const Frame& frame) {
    if (frame.field->isMap && !isCompleteEntry(frame.message())) [[unlikely]] {
      completeEntry(context_, frame.message());
    }
  }

  // Decodes a child recursively. For a group, shortens `range` to the end of its end tag.
  [[gnu::noinline]] bool decodeChild(Frame* outer, const Field& field, uint32_t start,
                                     Range& range) {
    if (outer == maxDepthFrame_) return reader_.failTooDeep(start);
    const MessageRef child = outer->message().addChild(arena_, field);
    outer[1] = {&field, field.message, child.asValue().slots, range.end()};
    TRY(decodeFields(outer + 1, range.position));
    finishFrame(outer[1]);
    range.size = outer[1].limit - range.position;
    return true;
  }

  bool decodeScalar(MessageRef message, const Field& field, const WireField& wire) {
    if (field.kind == Kind::kEnum &&
        !field.enumeration->accepts(static_cast<int32_t>(wire.value))) {
      appendUnknownField(message, wire.range());
      return true;
    }
    TRY(!field.isRepeated || fetchList(message, field));
    message.add(arena_, field, {.bits = convertWireScalar(field, wire.value)});
    return true;
  }

  // A fast path for packed payloads of a few numbers, which are typical of Examples and shapes, and
  // for which the SIMD kernels are slower. Returns false, and changes nothing, for any other one.
  [[gnu::always_inline]] bool decodeShortList(MessageRef message, const Field& field,
                                              Range payload) {
    constexpr uint32_t kMaxFixedSize = 16;
    const bool isFixed = field.codec == Codec::kPackedFixed;
    TRY(payload.size - 1 < (isFixed ? kMaxFixedSize : kMaxVarintSize) && !message.has(field));
    const uint8_t* cursor = reader_.peek(payload.position);
    static_assert(kMaxFixedSize <= Window::kLookahead);
    if (isFixed) {
      TRY((payload.size & (field.width - 1U)) == 0);
      std::memcpy(message.createList(arena_, field, payload.size, kMaxFixedSize), cursor,
                  kMaxFixedSize);
      return true;
    }
    const uint8_t* const end = cursor + payload.size;
    TRY(end[-1] < 0x80);
    uint32_t size = 0;
#pragma clang loop unroll(disable) vectorize(disable)
    for (const uint8_t* byte = cursor; byte < end; ++byte) size += *byte < 0x80 ? field.width : 0;
    // Each number is stored as 8 bytes, so a narrower one needs slack.
    uint8_t* out = message.createList(arena_, field, size, size + sizeof(uint32_t));
    for (; cursor < end; out += field.width) {
      uint64_t number = 0;
      cursor = readVarint(cursor, number);
      store(out, number);
    }
    return true;
  }

  // Decodes a scalar of Codec::kOther, a packed payload, a group, a map entry with an enum value, a
  // MessageSet item, or a field whose number or wire type does not match the schema.
  [[gnu::noinline]] bool decodeOther(Frame* frame, const Field* field, WireField& wire) {
    const MessageRef message = frame->message();
    if (field != nullptr && field->isScalar() && field->wireType == wire.type) {
      return decodeScalar(message, *field, wire) || setErrorPath(frame, wire.number);
    }
    if (field != nullptr && field->isRepeated && field->isScalar() &&
        wire.type == WireType::kLength) {
      const bool defersVarints = options_.defersVarints && frame == frames_.data();
      return decodePacked(message, *field, wire.payload(), defersVarints) ||
             setErrorPath(frame, wire.number);
    }
    if (field != nullptr && field->wireType == wire.type &&
        !(field->isMap && hasUndeclaredEnumValue(*field, wire.payload()))) {
      const Range rest{.position = wire.end, .size = frame->limit - wire.end};
      Range inner = field->kind == Kind::kGroup ? rest : wire.payload();
      TRY(decodeChild(frame, *field, wire.start, inner));
      wire.end = inner.end();
      return true;
    }
    const uint32_t bodyStart = wire.end;
    const uint32_t depth = options_.depth + (frame - frames_.data());
    if (!reader_.skipGroup(wire, frame->limit, depth)) return setErrorPath(frame, 0);
    if (message.type().isMessageSet) {
      MessageSetItem item = readMessageSetItem(reader_, message.type(), wire, bodyStart);
      if (item.field != nullptr) return decodeChild(frame, *item.field, wire.start, item.payload);
    }
    appendUnknownField(message, wire.range());
    return true;
  }

  bool decodePacked(MessageRef message, const Field& field, Range payload, bool defersVarints) {
    constexpr uint32_t kMinDeferredSize = 256;
    const bool isVarint = field.wireType == WireType::kVarint;
    if (!isVarint && payload.size % field.width != 0) {
      return reader_.fail(payload.position, kInvalidBinary,
                          {"packed payload size (", formatCount(payload.size, "byte"),
                           ") is not a multiple of ", field.width});
    }
    // A payload that stays in the input can only be re-encoded unchanged, so the field must be
    // packed.
    if (payload.size >= kMinDeferredSize && field.isPacked && !reader_.isResident() &&
        !message.has(field) && (!isVarint || defersVarints)) {
      message.set(field, {.slice = reader_.slice(payload)});
      return true;
    }
    return fetchList(message, field) && appendPacked(message, field, payload);
  }

  // Makes a list resident, so that more elements can be appended.
  [[gnu::noinline]] bool fetchList(MessageRef message, const Field& field) {
    const Slice slice = message.slice(field);
    if (slice.isResident()) return true;
    message.clear(field);
    return appendPacked(
        message, field,
        {.position = slice.range().position - reader_.getInputOffset(0), .size = slice.size()});
  }

  [[gnu::noinline]] bool appendPacked(MessageRef message, const Field& field, Range payload) {
    if (field.wireType != WireType::kVarint) {
      reader_.copy(payload, message.extendList(arena_, field, payload.size, 0));
      return true;
    }
    PackedVarints packed(reader_, payload);
    const uint64_t size = uint64_t{packed.count()} * field.width;
    const bool isClosedEnum = field.kind == Kind::kEnum && field.enumeration->isClosed;
    uint8_t* const first = isClosedEnum
                               ? arena_.allocate(size + kVarintOutputSlack)
                               : message.extendList(arena_, field, size, kVarintOutputSlack);
    for (uint8_t* out = first; !packed.done();) {
      const size_t count = packed.next(out, field.width);
      TRY(count != 0);
      out += count * field.width;
    }
    if (isClosedEnum) appendClosedEnums(message, field, {first, static_cast<size_t>(size)});
    if (field.kind == Kind::kSint32 || field.kind == Kind::kSint64) {
      for (uint8_t* cursor = first; cursor < first + size; cursor += field.width) {
        const uint64_t value = convertWireScalar(field, loadValue(field, cursor).bits);
        field.width == 4 ? store<uint32_t>(cursor, value) : store(cursor, value);
      }
    }
    return true;
  }

  // Appends `numbers` to a closed enum field. Undeclared numbers become unknown fields.
  COLD void appendClosedEnums(MessageRef message, const Field& field, Bytes numbers) {
    const List list(field, numbers);
    for (uint32_t i = 0; i < list.size(); ++i) {
      if (field.enumeration->accepts(static_cast<int32_t>(list[i].bits))) {
        message.add(arena_, field, list[i]);
        continue;
      }
      context_.hasUnknownFields = true;
      const uint32_t tag = makeTag(field.number, WireType::kVarint);
      uint8_t* to = message.extendUnknown(arena_, getVarintSize(tag) + getVarintSize(list[i].bits));
      writeVarint(writeVarint(to, tag), list[i].bits);
    }
  }

  // If a map entry's value is not declared by its closed enum, the entire entry is an unknown
  // field.
  COLD bool hasUndeclaredEnumValue(const Field& map, Range entry) {
    const Field& value = map.message->value();
    bool isUndeclared = false;
    for (WireField wire{.end = entry.position}; wire.end < entry.end();) {
      if (!reader_.read(wire.end, entry.end(), wire) || !reader_.skipGroup(wire, entry.end(), 0)) {
        return false;
      }
      if (wire.number == value.number && wire.type == value.wireType) {
        isUndeclared = !value.enumeration->accepts(static_cast<int32_t>(wire.value));
      }
    }
    return isUndeclared;
  }

  [[gnu::noinline]] void appendUnknownField(MessageRef message, Range range) {
    context_.hasUnknownFields = true;
    // As in libprotobuf, a map entry discards its unknown fields.
    if (message.type().isMapEntry) return;
    reader_.copy(range, message.extendUnknown(arena_, range.size));
  }

  COLD bool failNotUtf8(uint32_t position) {
    return reader_.fail(position, kInvalidUtf8, {"string field is not UTF-8"});
  }

  COLD bool failUnclosedGroup(const Frame* frame, uint32_t start) {
    return reader_.failUnclosedGroup(start, frame->limit) || setErrorPath(frame, 0);
  }

  // Adds the path to the error that the reader has recorded.
  COLD bool setErrorPath(const Frame* last, uint32_t number) {
    const Path* path = &(arena_.make<Path>() = Path(frames_[0].message()));
    for (const Frame* frame = &frames_[1]; frame <= last; ++frame) {
      path = &(arena_.make<Path>() = {*path, frame->field, frame->message()});
    }
    const Field* field = last->type->findByNumber(number);
    context_.error.path = path->text(field != nullptr ? field->name : "");
    return false;
  }

  Context& context_;
  Arena& arena_;
  Reader reader_;
  DecodeOptions options_;
  const Frame* maxDepthFrame_;
  std::array<Frame, kMaxRecursionDepth + 1> frames_;
};

}  // namespace

MessageRef decode(Context& context, const MessageType& type, Slice bytes, DecodeOptions options) {
  if (bytes.size() > context.limits.maxMessageBytes) {
    context.failTooLarge(bytes.size());
    return {};
  }
  const MessageRef message = MessageRef::create(context.arena, type);
  const bool decoded = Decoder(context, bytes, options).decodeRoot(message);
  return decoded && checkRequired(context, message) ? message : MessageRef();
}

}  // namespace tensorproto
