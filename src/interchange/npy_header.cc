#include "interchange/npy_header.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>

#include "base/utf8.h"

namespace tensorproto {
namespace {

using enum Dtype::Family;

constexpr std::string_view kMagic = "\x93NUMPY";
// The prefix is the magic, the version and the dictionary size, which has 2 bytes in version 1 and
// 4 bytes in later versions.
constexpr uint32_t kShortPrefixSize = 10;
constexpr uint32_t kLongPrefixSize = 12;
// Only a structured array needs a larger dictionary.
constexpr uint32_t kMaxDictionarySize = 0xffff;
constexpr size_t kAlignment = 64;
constexpr size_t kMaxNumPyRank = 64;
constexpr int64_t kStringDtype = 7;

// Returns the NumPy type code without the byte order, such as "f4".
std::string getTypeCode(const Dtype& dtype) {
  if (dtype.bits == 1) return "b1";
  if (dtype.family == kSmallFloat) return dtype.name == "float16" ? "f2" : "f4";
  if (dtype.family == kFloat) {
    return concat({dtype.componentCount == 2 ? "c" : "f", dtype.width() * dtype.componentCount});
  }
  return concat({dtype.isSigned() ? "i" : "u", dtype.width()});
}

const Dtype* findDtypeByCode(std::string_view code) {
  for (int32_t number = 1; const Dtype* dtype = findDtype(number); ++number) {
    const bool isQuantized = dtype->name.starts_with('q');
    if (dtype->isNumeric() && !isQuantized && getTypeCode(*dtype) == code) return dtype;
  }
  return nullptr;
}

std::string_view describeUnsupportedType(std::string_view code) {
  if (code.starts_with('O'))
    return "it is a pickle, which could run code; save strings as 'U' or 'S'";
  if (code.starts_with('V'))
    return "NumPy saves bfloat16 and float8 as raw bytes; cast them to float32 first";
  if (code.starts_with('M') || code.starts_with('m')) return "cast dates and times to int64 first";
  return "TensorFlow has no corresponding dtype";
}

// Parses the Python literal in a header, such as
// {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
class DictionaryParser {
 public:
  DictionaryParser(Context& context, std::string_view text) : context_(context), remaining_(text) {}

  bool parseInto(NpyHeader& header) {
    TRY(expectToken("{"));
    while (!acceptToken("}")) {
      TRY(parseEntry());
      if (acceptToken(",")) continue;
      TRY(expectToken("}"));
      break;
    }
    skipSpace();
    if (!remaining_.empty()) return failExpecting("the end of the header");
    if (!descr_ || !isColumnMajor_ || !shape_) {
      return context_.fail(kCorruptFile, {"the .npy header lacks descr, fortran_order or shape"});
    }
    header.isColumnMajor = *isColumnMajor_;
    return resolveDtype(*descr_, *shape_, header);
  }

 private:
  bool parseEntry() {
    std::string_view key;
    TRY(parseString(key) && expectToken(":"));
    if (key == "descr") {
      if (acceptToken("[") || acceptToken("(")) {
        return context_.fail(kUnsupportedFile, {"the .npy file holds a structured array; ",
                                                "save each of its fields as an array of its own"});
      }
      return parseString(descr_.emplace());
    }
    if (key == "shape") return parseShape();
    if (key != "fortran_order") {
      return context_.fail(kCorruptFile,
                           {"unexpected key in the .npy header: '", sanitizeText(key), "'"});
    }
    isColumnMajor_ = acceptToken("True");
    return *isColumnMajor_ || acceptToken("False") || failExpecting("True or False");
  }

  bool parseShape() {
    TRY(expectToken("("));
    // Each size takes at least two characters, and 8 bytes in the result.
    auto* sizes = reinterpret_cast<int64_t*>(context_.arena.allocate((remaining_.size() * 4) + 8));
    size_t rank = 0;
    while (!acceptToken(")")) {
      const auto [end, error] =
          std::from_chars(remaining_.data(), remaining_.data() + remaining_.size(), sizes[rank]);
      if (error != std::errc{} || sizes[rank++] < 0) return failExpecting("a size");
      remaining_.remove_prefix(end - remaining_.data());
      // Python 2 marked long integers.
      acceptToken("L");
      if (acceptToken(",")) continue;
      TRY(expectToken(")"));
      break;
    }
    shape_.emplace(sizes, rank);
    return true;
  }

  bool resolveDtype(std::string_view descr, std::span<const int64_t> shape, NpyHeader& header) {
    header.isBigEndian = descr.starts_with('>');
    const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
    header.isUtf32 = code.starts_with('U');
    if (header.isUtf32 || code.starts_with('S')) {
      uint32_t length = 0;
      const auto [end, error] = std::from_chars(code.data() + 1, code.data() + code.size(), length);
      if (error == std::errc{} && end == code.data() + code.size()) {
        header.itemSize = uint64_t{length} * (header.isUtf32 ? 4 : 1);
        return makeHeader(context_, kStringDtype, shape, header.tensor);
      }
    }
    const Dtype* dtype = findDtypeByCode(code);
    if (dtype == nullptr) {
      return context_.fail(kUnsupportedFile, {"cannot read the NumPy type '", sanitizeText(descr),
                                              "': ", describeUnsupportedType(code)});
    }
    header.itemSize = uint64_t{dtype->width()} * dtype->componentCount;
    return makeHeader(context_, dtype->number(), shape, header.tensor);
  }

  bool parseString(std::string_view& text) {
    const char quote = acceptToken("\"") ? '"' : '\'';
    TRY(quote == '"' || expectToken("'"));
    const size_t end = remaining_.find(quote);
    if (end == std::string_view::npos) return failExpecting("a closing quote");
    text = remaining_.substr(0, end);
    remaining_.remove_prefix(end + 1);
    return true;
  }

  void skipSpace() {
    remaining_.remove_prefix(std::min(remaining_.find_first_not_of(" \t\r\n"), remaining_.size()));
  }

  bool acceptToken(std::string_view token) {
    skipSpace();
    if (!remaining_.starts_with(token)) return false;
    remaining_.remove_prefix(token.size());
    return true;
  }

  bool expectToken(std::string_view token) { return acceptToken(token) || failExpecting(token); }

  bool failExpecting(std::string_view expected) {
    return context_.fail(kCorruptFile, {"corrupt .npy header: expected ", expected, " before \"",
                                        sanitizeText(remaining_, 20), "\""});
  }

  Context& context_;
  std::string_view remaining_;
  std::optional<std::string_view> descr_;
  std::optional<bool> isColumnMajor_;
  std::optional<std::span<const int64_t>> shape_;
};

bool checkMagic(Context& context, std::string_view start) {
  if (start.empty()) return context.fail(kTruncated, {"the .npy file is empty"});
  if (kMagic.starts_with(start.substr(0, kMagic.size()))) return true;
  if (start.starts_with("PK")) {
    return context.fail(kUnsupportedFile, {"expected a .npy file, got a zip archive such as .npz; ",
                                           "unzip it, and read each .npy file in it"});
  }
  return context.fail(kUnsupportedFile, {"not a .npy file: expected the magic bytes \\x93NUMPY"});
}

}  // namespace

bool readNpyHeader(Context& context, NpyHeader& header) {
  const uint32_t fileSize = context.input->size();
  const auto failTruncated = [&] {
    return context.fail(kTruncated, {"the .npy file is truncated inside its header"});
  };
  std::array<uint8_t, kLongPrefixSize> prefix{};
  const uint32_t prefixSize = std::min(fileSize, kLongPrefixSize);
  context.input->read({.position = 0, .size = prefixSize}, prefix.data());
  TRY(checkMagic(context, asText(Bytes(prefix).first(prefixSize))));
  if (prefixSize < kLongPrefixSize) return failTruncated();

  const uint8_t version = prefix[6];
  if (version < 1 || version > 3 || prefix[7] != 0) {
    return context.fail(kUnsupportedFile, {"unsupported .npy version ", version, ".", prefix[7],
                                           ": expected 1.0, 2.0 or 3.0"});
  }
  const Range dictionary{
      .position = version == 1 ? kShortPrefixSize : kLongPrefixSize,
      .size = version == 1 ? load<uint16_t>(&prefix[8]) : load<uint32_t>(&prefix[8])};
  if (dictionary.size > fileSize - dictionary.position) return failTruncated();
  if (dictionary.size > kMaxDictionarySize) {
    return context.fail(kLimitExceeded, {".npy header size (", dictionary.size,
                                         " bytes) exceeds the limit of ", kMaxDictionarySize});
  }
  uint8_t* text = context.arena.allocate(dictionary.size);
  context.input->read(dictionary, text);
  header.size = dictionary.end();
  return DictionaryParser(context, asText({text, dictionary.size})).parseInto(header);
}

bool appendNpyHeader(Context& context, const TensorHeader& tensor, uint32_t stringItemSize,
                     Buffer& out) {
  if (tensor.shape.size() > kMaxNumPyRank) {
    return context.fail(kInvalidValue, {"the shape has ", tensor.shape.size(),
                                        " dimensions; NumPy allows ", kMaxNumPyRank});
  }
  const bool isNumeric = tensor.dtype->isNumeric();
  if (!isNumeric) TRY(checkTensorSize(context, tensor, stringItemSize));
  const std::string code = isNumeric ? getTypeCode(*tensor.dtype) : concat({"S", stringItemSize});
  const bool hasByteOrder = isNumeric && code.substr(1) != "1";
  std::string text = concat(
      {"{'descr': '", hasByteOrder ? "<" : "|", code, "', 'fortran_order': False, 'shape': ("});
  for (const int64_t& size : tensor.shape) {
    text += concat({&size == tensor.shape.data() ? "" : ", ", size});
  }
  text += tensor.shape.size() == 1 ? ",), }" : "), }";
  text.append(kAlignment - 1 - ((kShortPrefixSize + text.size()) % kAlignment), ' ');
  text += '\n';

  out.append(kMagic);
  for (const size_t byte : {size_t{1}, size_t{0}, text.size() & 0xff, text.size() >> 8}) {
    out.append(static_cast<char>(byte));
  }
  out.append(text);
  return true;
}

}  // namespace tensorproto
