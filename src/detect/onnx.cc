#include "detect/onnx.h"

#include "wire/reader.h"

namespace tensorproto::detect {
namespace {

// Reads the first fields of a message that may be truncated.
class PrefixReader {
 public:
  PrefixReader(Context& context, std::string_view head) : reader_(context, Slice(head)) {}

  // Reads the next field if it has this number and wire type.
  bool accept(uint32_t number, WireType type) {
    WireField field;
    TRY(position_ < reader_.size() && reader_.read(position_, UINT32_MAX, field));
    TRY(field.number == number && field.type == type);
    position_ = field.end;
    last_ = field;
    return true;
  }
  bool acceptNumber(uint32_t number) { return accept(number, WireType::kVarint); }
  bool acceptBytes(uint32_t number) { return accept(number, WireType::kLength); }

  bool enter(uint32_t number) {
    TRY(acceptBytes(number));
    position_ = last_.payload().position;
    return true;
  }

  [[nodiscard]] bool isLastInRange(uint64_t low, uint64_t high) const {
    return last_.value >= low && last_.value <= high;
  }

 private:
  Reader reader_;
  uint32_t position_ = 0;
  WireField last_;
};

}  // namespace

bool startsOnnxModel(Context& context, std::string_view head) {
  enum : uint32_t { kIrVersion = 1, kProducer, kProducerVersion, kDomain, kVersion, kDoc, kGraph };
  enum : uint32_t { kNode = 1 };
  enum : uint32_t { kInput = 1, kOutput, kName, kOpType };
  PrefixReader fields(context, head);
  TRY(fields.acceptNumber(kIrVersion) && fields.isLastInRange(1, 64));
  for (const uint32_t number : {kProducer, kProducerVersion, kDomain}) fields.acceptBytes(number);
  fields.acceptNumber(kVersion);
  fields.acceptBytes(kDoc);
  TRY(fields.enter(kGraph) && fields.enter(kNode));
  while (fields.acceptBytes(kInput) || fields.acceptBytes(kOutput)) continue;
  fields.acceptBytes(kName);
  return fields.acceptBytes(kOpType);
}

bool startsOnnxTensor(Context& context, std::string_view head) {
  enum : uint32_t { kDims = 1, kDataType, kFloatData = 4, kName = 8, kRawData };
  PrefixReader fields(context, head);
  while (fields.acceptNumber(kDims)) continue;
  TRY(fields.acceptNumber(kDataType) && fields.isLastInRange(1, 32));
  if (fields.isLastInRange(1, 1) && fields.acceptBytes(kFloatData)) return true;
  fields.acceptBytes(kName);
  return fields.acceptBytes(kRawData);
}

}  // namespace tensorproto::detect
