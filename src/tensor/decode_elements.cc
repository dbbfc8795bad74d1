#include "tensor/decode_elements.h"

#include <algorithm>
#include <utility>

#include "message/encode.h"
#include "tensor/content_elements.h"
#include "wire/window.h"

namespace tensorproto {
namespace {

// Buffers short writes, since each write to the caller's result crosses into JavaScript.
class BufferedOutput {
 public:
  static constexpr uint32_t kMaxWriteBytes = 2048;

  BufferedOutput(Arena& arena, Output& output)
      : output_(output), buffer_(arena.allocate(Window::kCapacity + kMaxWriteBytes)) {}

  [[gnu::always_inline]] void write(Bytes bytes) {
    copyBytes(buffer_ + size_, bytes);
    size_ += bytes.size();
    if (size_ >= Window::kCapacity) flush();
  }
  void writeOffset(uint32_t offset) { write({reinterpret_cast<const uint8_t*>(&offset), 4}); }
  void writeUnbuffered(Slice slice) {
    flush();
    output_.write(slice);
  }
  void flush() { output_.write(Bytes(buffer_, std::exchange(size_, 0))); }

 private:
  Output& output_;
  uint8_t* buffer_;
  size_t size_ = 0;
};

bool beginStrings(Context& context, const TensorHeader& header, double bytes, Output& output) {
  TRY(checkTensorSize(context, header, 4, bytes));
  if (bytes > UINT32_MAX) {
    return context.fail(kLimitExceeded, {"the strings of one tensor cannot exceed 4 GiB"});
  }
  output.begin((4 * (header.elementCount + 1)) + static_cast<uint64_t>(bytes));
  return true;
}

bool decodeContentStrings(Context& context, const TensorHeader& header, const Storage& storage,
                          Output& output) {
  ContentElements content(context, storage);
  TRY(content.validate(header));
  const Slice payload = content.getPayload();
  TRY(beginStrings(context, header, payload.size(), output));
  BufferedOutput buffered(context.arena, output);
  uint32_t offset = 0;
  for (uint64_t i = 0; i < header.elementCount; ++i) {
    buffered.writeOffset(offset);
    offset += content.readLength();
  }
  buffered.writeOffset(offset);
  buffered.writeUnbuffered(payload);
  return true;
}

bool decodeTypedStrings(Context& context, const TensorHeader& header, const Storage& storage,
                        Output& output) {
  const List list(*storage.field, storage.values.bytes());
  TRY(checkValueCount(context, header, storage, list.size()));
  const uint64_t count = header.elementCount;
  if (list.empty() || count == 0) return beginStrings(context, header, 0, output);

  const uint32_t last = list.size() - 1;
  const auto getElement = [&](uint64_t i) { return list[std::min<uint64_t>(i, last)].slice; };
  double bytes = static_cast<double>(count - last) * getElement(last).size();
  for (uint32_t i = 0; i < last; ++i) bytes += getElement(i).size();
  TRY(beginStrings(context, header, bytes, output));

  BufferedOutput buffered(context.arena, output);
  uint32_t offset = 0;
  for (uint64_t i = 0; i < count; ++i) {
    buffered.writeOffset(offset);
    offset += getElement(i).size();
  }
  buffered.writeOffset(offset);
  const Range inputRange{.position = 0,
                         .size = context.input != nullptr ? context.input->size() : 0};
  Window input(context, Slice(context.arena, inputRange));
  for (uint64_t i = 0; i < count; ++i) {
    const Slice slice = getElement(i);
    if (slice.size() > BufferedOutput::kMaxWriteBytes) {
      buffered.writeUnbuffered(slice);
    } else {
      buffered.write(slice.isResident() ? slice.bytes() : input.view(slice.range()));
    }
  }
  buffered.flush();
  return true;
}

// Each element becomes objects of its own. The constants overestimate their size.
bool checkObjectSize(Context& context, const TensorHeader& header, MessageRef repeated,
                     uint64_t repeatCount) {
  constexpr uint64_t kBytesPerObject = 1024;
  constexpr uint64_t kBytesPerEncodedByte = 256;
  Writer writer(context.arena);
  TRY(repeatCount == 0 || encode(context, repeated, writer));
  const double repeatedBytes =
      static_cast<double>(repeatCount) * static_cast<double>(writer.size() * kBytesPerEncodedByte);
  return checkTensorSize(context, header, kBytesPerObject, repeatedBytes);
}

}  // namespace

bool decodeStrings(Context& context, const TensorHeader& header, const Storage& storage,
                   Output& output) {
  return storage.isContent ? decodeContentStrings(context, header, storage, output)
                           : decodeTypedStrings(context, header, storage, output);
}

bool decodeMessages(Context& context, const TensorHeader& header, const Storage& storage,
                    const MessageType& type, Slice& messages) {
  const List stored(*storage.field, storage.isContent ? Bytes() : storage.values.bytes());
  TRY(checkValueCount(context, header, storage, stored.size()));
  const MessageRef last = stored.empty() ? MessageRef::create(context.arena, type)
                                         : MessageRef(type, stored[stored.size() - 1].slots);
  const uint64_t count = header.elementCount;
  TRY(checkObjectSize(context, header, last, count - std::min<uint64_t>(count, stored.size())));
  ContentElements content(context, storage);
  TRY(!storage.isContent || content.validate(header));

  uint8_t* values = context.arena.allocate(count * sizeof(Value));
  for (size_t i = 0; i < count; ++i) {
    MessageRef element = i < stored.size() ? MessageRef(type, stored[i].slots) : last;
    if (storage.isContent) element = content.readMessage(type, 1);
    TRY(element);
    store(values + (i * sizeof(Value)), element.asValue());
  }
  messages = Slice(Bytes(values, static_cast<size_t>(count * sizeof(Value))));
  return true;
}

}  // namespace tensorproto
