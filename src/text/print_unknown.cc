#include "text/print_unknown.h"

#include "base/numbers.h"
#include "text/escape.h"
#include "wire/reader.h"

namespace tensorproto {
namespace {

class UnknownPrinter {
 public:
  UnknownPrinter(Context& context, Bytes bytes, Buffer& out)
      : reader_(context, Slice(bytes)), out_(out) {}

  // `maxGuessDepth` is the number of nested payload levels that may be printed as messages.
  bool print(Range range, uint32_t indent, uint32_t maxGuessDepth) {
    TRY(reader_.skipFields(range));
    for (WireField field{.end = range.position}; field.end < range.end();) {
      TRY(reader_.read(field.end, range.end(), field));
      if (field.type == WireType::kEndGroup) {
        printClose(--indent);
        continue;
      }
      out_.appendSpaces(size_t{2} * indent);
      printDecimal(field.number);
      if (field.type == WireType::kStartGroup) {
        out_.append(" {\n");
        ++indent;
      } else if (field.type != WireType::kLength || !printAsMessage(field, indent, maxGuessDepth)) {
        printValue(field);
      }
    }
    return true;
  }

 private:
  // Rejects most strings, for which the reader would spend more on wording an error.
  bool mayBeMessage(Range range) {
    for (uint32_t position = range.position; position < range.end();) {
      const uint8_t* head = reader_.peek(position);
      const auto type = static_cast<WireType>(head[0] & 7);
      if (head[0] >= 0x80 || type == WireType::kStartGroup) return true;
      const bool isFixed = type == WireType::kFixed32 || type == WireType::kFixed64;
      TRY(isFixed || type == WireType::kVarint || type == WireType::kLength);
      if (!isFixed && head[1] >= 0x80) return true;
      const uint32_t size = isFixed ? (type == WireType::kFixed32 ? 5 : 9)
                                    : 2 + (type == WireType::kLength ? head[1] : 0);
      TRY(size <= range.end() - position);
      position += size;
    }
    return true;
  }

  bool printAsMessage(const WireField& field, uint32_t indent, uint32_t maxGuessDepth) {
    TRY(field.value > 0 && maxGuessDepth > 0 && mayBeMessage(field.payload()));
    const size_t before = out_.size();
    out_.append(" {\n");
    if (!print(field.payload(), indent + 1, maxGuessDepth - 1)) {
      out_.truncate(before);
      return false;
    }
    printClose(indent);
    return true;
  }

  void printValue(const WireField& field) {
    out_.append(": ");
    if (field.type == WireType::kLength) {
      appendEscaped(out_, reader_.slice(field.payload()).bytes());
    } else if (field.type == WireType::kVarint) {
      printDecimal(field.value);
    } else {
      out_.append("0x");
      for (int shift = field.type == WireType::kFixed32 ? 28 : 60; shift >= 0; shift -= 4) {
        out_.append("0123456789abcdef"[field.value >> shift & 15]);
      }
    }
    out_.append('\n');
  }

  void printDecimal(uint64_t value) {
    out_.advanceTo(printInteger(out_.reserve(kMaxNumberText), value, false));
  }

  void printClose(uint32_t indent) {
    out_.appendSpaces(size_t{2} * indent);
    out_.append("}\n");
  }

  Reader reader_;
  Buffer& out_;
};

}  // namespace

bool printUnknown(Context& context, Bytes bytes, uint32_t indent, Buffer& out) {
  constexpr uint32_t kProtocGuessDepth = 10;
  const Range range{.position = 0, .size = static_cast<uint32_t>(bytes.size())};
  return UnknownPrinter(context, bytes, out).print(range, indent, kProtocGuessDepth);
}

}  // namespace tensorproto
