#include "summary/tensor_values.h"

#include "message/encode.h"
#include "tensor/decode_elements.h"
#include "tensor/decode_numbers.h"

namespace tensorproto::summary {
namespace {

class ArenaOutput final : public Output {
 public:
  explicit ArenaOutput(Context& context) : context_(context) {}

  [[nodiscard]] const uint8_t* data() const { return data_; }

 private:
  void begin(uint64_t size) override {
    end_ = data_ = context_.arena.allocate(size);
    std::memset(data_, 0, size);
  }
  void write(Bytes bytes) override {
    copyBytes(end_, bytes);
    end_ += bytes.size();
  }
  void copyInput(Range range) override {
    context_.input->read(range, end_);
    end_ += range.size;
  }

  Context& context_;
  uint8_t* data_ = nullptr;
  uint8_t* end_ = nullptr;
};

double loadNumber(const Dtype& dtype, const uint8_t* elements, size_t index) {
  using enum Dtype::Family;
  if (dtype.family == kFloat || dtype.family == kSmallFloat) {
    return dtype.bits == 64 ? load<double>(elements + (8 * index))
                            : load<float>(elements + (4 * index));
  }
  const uint64_t bits = loadInteger(dtype, elements + (dtype.width() * index));
  return dtype.isSigned() ? static_cast<double>(static_cast<int64_t>(bits))
                          : static_cast<double>(bits);
}

}  // namespace

bool appendNumbers(Context& context, MessageRef tensor, const TensorHeader& header,
                   std::vector<double>& numbers) {
  Storage storage;
  ArenaOutput output(context);
  TRY(checkTensorSize(context, header, sizeof(double)));
  TRY(findStorage(context, tensor, header, storage));
  TRY(decodeNumbers(context, header, storage, false, output));
  for (size_t i = 0; i < header.elementCount; ++i) {
    numbers.push_back(loadNumber(*header.dtype, output.data(), i));
  }
  return true;
}

bool appendStrings(Context& context, MessageRef tensor, const TensorHeader& header,
                   std::vector<Slice>& strings) {
  Storage storage;
  TRY(findStorage(context, tensor, header, storage));
  const List listed(*storage.field, storage.isContent ? Bytes() : storage.values.bytes());
  // Writers list every element, so an image is not copied.
  if (!storage.isContent && listed.size() == header.elementCount) {
    for (const Value& element : listed.values()) strings.push_back(element.slice);
    return true;
  }
  ArenaOutput output(context);
  TRY(checkTensorSize(context, header, sizeof(Slice)));
  TRY(decodeStrings(context, header, storage, output));
  const uint8_t* bytes = output.data() + (4 * (header.elementCount + 1));
  for (size_t i = 0; i < header.elementCount; ++i) {
    const auto start = load<uint32_t>(output.data() + (4 * i));
    strings.emplace_back(Bytes(bytes + start, load<uint32_t>(output.data() + (4 * i) + 4) - start));
  }
  return true;
}

bool appendEncoded(Context& context, MessageRef tensor, std::vector<Slice>& blobs) {
  Writer writer(context.arena);
  TRY(encode(context, tensor, writer));
  ArenaOutput output(context);
  writer.writeTo(output);
  blobs.emplace_back(Bytes(output.data(), static_cast<size_t>(writer.size())));
  return true;
}

}  // namespace tensorproto::summary
