#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "base/base64.h"
#include "base/numbers.h"
#include "base/utf8.h"
#include "json/number.h"
#include "json/value_reader.h"
#include "serving/rest.h"

namespace tensorproto::serving {
namespace {

constexpr size_t kMaxRestRank = 254;
constexpr uint32_t kUnknownSize = UINT32_MAX;

class BodyParser {
 public:
  BodyParser(Context& context, std::string_view text, BodyKind kind,
             std::span<ParsedTensor> tensors)
      : context_(context), reader_(context, text), kind_(kind), tensors_(tensors) {}

  bool parse(std::string_view& signatureName) {
    bool hasTensors = false;
    TRY(reader_.readObject("the body", [&](std::string_view key) {
      if (key == "signature_name") return reader_.readString("signature_name", signatureName);
      if (key == "error" && kind_ == BodyKind::kResponse) return failWithServerError();
      const bool isRowForm = key == getRowKey(kind_);
      if (!isRowForm && key != getColumnKey(kind_)) return reader_.skipValue("a member");
      if (std::exchange(hasTensors, true)) return failKeys();
      return isRowForm ? readRows() : readTensors();
    }));
    return (hasTensors || failKeys()) && reader_.checkEnd();
  }

 private:
  bool readRows() {
    uint32_t rowCount = 0;
    TRY(reader_.readList(getRowKey(kind_), [&] {
      const char* const start = reader_.position();
      TRY(readTensors(rowCount++));
      for (const ParsedTensor& tensor : tensors_) {
        if (tensor.occurrenceCount == 0 || tensor.occurrenceCount == rowCount) continue;
        return reader_.fail(start, kMissingField,
                            {"row ", rowCount - 1, " lacks \"", sanitizeText(tensor.name), "\""});
      }
      return true;
    }));
    for (ParsedTensor& tensor : tensors_) {
      tensor.shape.insert(tensor.shape.begin(), rowCount);
      if (rowCount == 0) tensor.occurrenceCount = 1;
    }
    return true;
  }

  bool readTensors(uint32_t rowIndex = 0) {
    if (reader_.peek() != '{' || isAtBase64Object()) {
      if (tensors_.size() == 1) return readTensor(tensors_[0], rowIndex);
      return reader_.fail(reader_.position(), kInvalidValue,
                          {"expected an object with tensor names, because the signature has ",
                           tensors_.size(), " ", getColumnKey(kind_)});
    }
    return reader_.readObject("the tensors", [&](std::string_view key) {
      const auto found = std::ranges::find(tensors_, key, &ParsedTensor::name);
      if (found != tensors_.end()) return readTensor(*found, rowIndex);
      return reader_.fail(
          reader_.position(), kUnknownField,
          {"\"", sanitizeText(key), "\" is not among the signature's ", getColumnKey(kind_)});
    });
  }

  bool isAtBase64Object() {
    JsonLexer& lexer = reader_.lexer();
    const char* const start = lexer.position();
    std::string_view text;
    const bool isMatch = lexer.accept('{') && lexer.peek() == '"' && lexer.readString(text) &&
                         text == "b64" && lexer.accept(':') && lexer.peek() == '"' &&
                         lexer.readString(text) && lexer.peek() == '}';
    lexer.moveTo(start);
    return isMatch;
  }

  bool readTensor(ParsedTensor& tensor, uint32_t rowIndex) {
    if (tensor.occurrenceCount++ != rowIndex) {
      return reader_.fail(
          reader_.position(), kInvalidValue,
          {"\"", sanitizeText(tensor.name), "\" is duplicated, or is not in row 0"});
    }
    isRankKnown_ = rowIndex > 0;
    if (checkRestDtype(context_, tensor.name, *tensor.dtype) && readSubtensor(tensor, 0))
      return true;
    context_.error.path = concat({getColumnKey(kind_), "[\"", sanitizeText(tensor.name), "\"]"});
    return false;
  }

  // The first list at each depth sets the size of that dimension.
  bool readSubtensor(ParsedTensor& tensor, size_t depth) {
    const char* const start = reader_.position();
    const bool isList = reader_.peek() == '[';
    if (isList && !isRankKnown_ && depth < kMaxRestRank) tensor.shape.push_back(kUnknownSize);
    if (isList != (depth < tensor.shape.size())) {
      return reader_.fail(start, kInvalidValue,
                          {"expected ", isList ? "an element" : "a list", " at depth ", depth,
                           " of a tensor of rank ", tensor.shape.size()});
    }
    if (!isList) {
      isRankKnown_ = true;
      return readElement(tensor);
    }
    uint32_t size = 0;
    TRY(reader_.readList("a tensor", [&] {
      ++size;
      return readSubtensor(tensor, depth + 1);
    }));
    isRankKnown_ = true;
    uint32_t& expected = tensor.shape[depth];
    if (expected == kUnknownSize) expected = size;
    if (size == expected) return true;
    reader_.fail(start, kInvalidValue,
                 {"the tensor is ragged: expected a list of ", expected, " items, got ", size});
    return context_.setMismatch(expected, size);
  }

  bool readElement(ParsedTensor& tensor) {
    using enum Dtype::Family;
    const Dtype& dtype = *tensor.dtype;
    uint64_t& value = tensor.values.emplace_back();
    if (dtype.family == kFloat || dtype.family == kSmallFloat) return readReal(dtype, value);
    if (dtype.family == kString) {
      TRY(readBytes(tensor.strings));
      value = tensor.strings.size();
      return true;
    }
    if (dtype.bits > 1) return readInteger(dtype, value);
    value = reader_.lexer().acceptWord("true") ? 1 : 0;
    return value == 1 || reader_.lexer().acceptWord("false") ||
           reader_.lexer().failExpected({"true or false"});
  }

  bool readReal(const Dtype& dtype, uint64_t& bits) {
    JsonLexer& lexer = reader_.lexer();
    const char* const start = lexer.position();
    double value = std::numeric_limits<double>::infinity();
    if (lexer.atNumber()) {
      TRY(reader_.readDouble(dtype.name, value));
      if (std::isinf(value)) return failRange(start, dtype);
    } else if (lexer.acceptWord("NaN")) {
      value = std::numeric_limits<double>::quiet_NaN();
    } else if (lexer.acceptWord("-Infinity")) {
      value = -value;
    } else if (!lexer.acceptWord("Infinity")) {
      return lexer.failExpected({"a number for ", dtype.name});
    }
    bits = std::bit_cast<uint64_t>(value);
    return true;
  }

  bool readInteger(const Dtype& dtype, uint64_t& bits) {
    std::string_view token;
    TRY(reader_.readNumber(dtype.name, token));
    const Magnitude magnitude = parseMagnitude(token);
    if (!magnitude.isInteger) {
      return reader_.fail(token.data(), kInvalidValue,
                          {"expected an integer for ", dtype.name, ", got ", sanitizeText(token)});
    }
    const uint64_t maxValue = UINT64_MAX >> (64 - dtype.bits + (dtype.isSigned() ? 1 : 0));
    const uint64_t maxNegative = dtype.isSigned() ? maxValue + 1 : 0;
    const bool isNegative = token[0] == '-';
    bits = isNegative ? 0 - magnitude.value : magnitude.value;
    return (!magnitude.overflows && magnitude.value <= (isNegative ? maxNegative : maxValue)) ||
           failRange(token.data(), dtype);
  }

  bool readBytes(std::string& out) {
    const char* const start = reader_.position();
    std::string_view text;
    if (!isAtBase64Object()) {
      // Serving copies the bytes of an output to its response, whether or not they are UTF-8.
      if (reader_.peek() != '"') return reader_.lexer().failExpected({R"(a string or {"b64": …})"});
      TRY(reader_.lexer().readString(text));
      out += text;
      return true;
    }
    TRY(reader_.readObject("b64",
                           [&](std::string_view) { return reader_.readString("b64", text); }));
    uint8_t* const bytes = context_.arena.allocate(getBase64DecodeCapacity(text.size()));
    const Base64Result result = decodeBase64(text, bytes);
    if (result.invalidCharacter != nullptr) {
      return reader_.fail(
          start, kInvalidValue,
          {"b64: invalid base64 at character ", result.invalidCharacter - text.data()});
    }
    out += asText({bytes, result.size});
    return true;
  }

  COLD bool failRange(const char* start, const Dtype& dtype) {
    return reader_.fail(start, kInvalidValue, {"the number is out of range for ", dtype.name});
  }

  COLD bool failKeys() {
    return reader_.fail(
        reader_.position(), kInvalidValue,
        {"expected exactly one of the keys ", getRowKey(kind_), " and ", getColumnKey(kind_)});
  }

  COLD bool failWithServerError() {
    constexpr size_t kMaxMessageLength = 1000;
    std::string_view message;
    return reader_.readString("error", message) &&
           context_.fail(kInvalidValue,
                         {"the response is an error: ", sanitizeText(message, kMaxMessageLength)});
  }

  Context& context_;
  JsonValueReader reader_;
  BodyKind kind_;
  std::span<ParsedTensor> tensors_;
  bool isRankKnown_ = false;
};

}  // namespace

bool parseRestBody(Context& context, std::string_view text, BodyKind kind,
                   std::span<ParsedTensor> tensors, std::string_view& signatureName) {
  return BodyParser(context, text, kind, tensors).parse(signatureName);
}

}  // namespace tensorproto::serving
