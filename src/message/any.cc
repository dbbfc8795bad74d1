#include "message/any.h"

#include <new>

#include "base/utf8.h"
#include "message/decode.h"
#include "message/encode.h"
#include "schema/schema.h"

namespace tensorproto {
namespace {

class Joiner final : public Output {
 public:
  Joiner(uint8_t* to, std::span<Writer* const> inner) : to_(to), inner_(inner) {}

  void begin(uint64_t /*size*/) override {}
  void write(Bytes bytes) override {
    copyBytes(to_, bytes);
    to_ += bytes.size();
  }
  void copyInput(Range range) override { inner_[range.position]->writeTo(*this); }

 private:
  uint8_t* to_;
  std::span<Writer* const> inner_;
};

}  // namespace

COLD bool AnyPacker::close(MessageRef any, std::string_view typeUrl, MessageRef content) {
  Arena& arena = context_.arena;
  Value url;
  TRY(makeString(context_, typeUrl, url) || context_.fail(kInvalidUtf8, {"type URL is not UTF-8"}));
  constexpr size_t kFirstBlockSize = 128;
  Writer& writer = *new (arena.allocate(sizeof(Writer))) Writer(arena, kFirstBlockSize);
  TRY(encode(context_, content, writer));
  any.set(getTypeUrlField(any), url);
  const auto size = static_cast<uint32_t>(writer.size());
  if (--openCount_ > 0) {
    const Range range{.position = static_cast<uint32_t>(inner_.size()), .size = size};
    any.set(getPayloadField(any), {.slice = Slice(arena, range)});
    inner_.push_back(&writer);
    return true;
  }
  uint8_t* const payload = arena.allocate(size);
  Joiner joiner(payload, inner_);
  writer.writeTo(joiner);
  inner_.clear();
  any.set(getPayloadField(any), {.slice = Slice(Bytes(payload, size))});
  return true;
}

MessageRef unpackAny(Context& context, MessageRef any, uint32_t depth) {
  const std::string_view url = any.slice(getTypeUrlField(any)).text();
  const MessageType* type = any.type().schema->findMessageByUrl(url);
  if (type == nullptr) {
    context.fail(kUnknownType, {"the schema has no type for \"", sanitizeText(url, 200), "\""});
    return {};
  }
  if (depth > context.limits.maxDepth) {
    context.failTooDeep();
    return {};
  }
  return decode(context, *type, any.slice(getPayloadField(any)), {.depth = depth});
}

}  // namespace tensorproto
