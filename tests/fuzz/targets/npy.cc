// The input is a .npy file.
#include "fuzz/support/target.h"
#include "interchange/npy_header.h"
#include "interchange/npy_values.h"
#include "support/test_call_context.h"
#include "support/wire.h"

namespace tensorproto::test::fuzz::npy_target {
namespace {

// Converts the row-major `index` to the element's index in the file.
size_t getStoredIndex(const NpyHeader& header, size_t index) {
  if (!header.isColumnMajor) return index;
  size_t stored = 0;
  for (size_t axis = header.tensor.shape.size(); axis-- > 0;) {
    const size_t size = header.tensor.shape[axis];
    stored = (stored * size) + (index % size);
    index /= size;
  }
  return stored;
}

std::string encodeReferenceUtf8(std::string_view utf32) {
  std::string text;
  for (size_t position = 0; position < utf32.size(); position += 4) {
    const auto code = load<uint32_t>(&utf32[position]);
    int following = int{code >= 0x80} + int{code >= 0x800} + int{code >= 0x10000};
    text += static_cast<char>(code >> (6 * following) | (following > 0 ? 0xff80 >> following : 0));
    while (following-- > 0) text += static_cast<char>(0x80 | (code >> (6 * following) & 0x3f));
  }
  return text;
}

// A reference implementation that computes tensor_content one element at a time.
std::string computeReferenceContent(const NpyHeader& header, std::string_view stored) {
  const Dtype& dtype = *header.tensor.dtype;
  const size_t unit = header.isUtf32 ? 4 : std::max(dtype.width(), 1U);
  Wire lengths;
  std::string values;
  for (size_t i = 0; i < header.tensor.elementCount && header.itemSize > 0; ++i) {
    std::string element(
        stored.substr(getStoredIndex(header, i) * header.itemSize, header.itemSize));
    for (size_t position = 0; header.isBigEndian && position < element.size(); position += unit) {
      std::ranges::reverse(std::span(element).subspan(position, unit));
    }
    if (!dtype.isNumeric()) {
      if (header.isUtf32) element = encodeReferenceUtf8(element);
      element.resize(element.find_last_not_of('\0') + 1);
      lengths.rawVarint(element.size());
    }
    values += element;
  }
  return lengths.str() + values;
}

void checkWrittenHeader(const NpyHeader& header) {
  Context context;
  Buffer text;
  if (!appendNpyHeader(context, header.tensor, header.itemSize, text)) {
    checkError(context.error);
    return;
  }
  TestCallContext call(text.text());
  NpyHeader reparsed;
  check(readNpyHeader(call.context, reparsed), {text.text(), call.context.error.reason});
  check(reparsed.size == text.size() && reparsed.size % 64 == 0 &&
            reparsed.tensor.text() == header.tensor.text(),
        {text.text()});
}

void checkFile(std::string_view file) {
  TestCallContext call(file);
  NpyHeader header;
  if (!readNpyHeader(call.context, header) || !readNpyValues(call.context, header, call)) {
    checkError(call.context.error);
    return;
  }
  check(call.output() == computeReferenceContent(header, file.substr(header.size)),
        {call.output()});
  checkWrittenHeader(header);
}

// A mutation rarely leaves the header and data sizes consistent, so this repairs them.
std::string repairSizes(std::string_view input) {
  const size_t end = input.find('\n', 10);
  if (end > 0xffff) return {};
  std::string file = Wire().raw("\x93NUMPY").rawFixed(1, 2).rawFixed(end - 9, 2).str();
  file += input.substr(10);
  TestCallContext call(file);
  NpyHeader header;
  if (readNpyHeader(call.context, header) &&
      static_cast<double>(header.tensor.elementCount) * header.itemSize < 5000) {
    file.resize(header.size + (header.tensor.elementCount * header.itemSize));
  }
  return file;
}

void runTarget(std::string_view input) {
  checkFile(input);
  checkFile(repairSizes(input));
}

const Target kTarget("npy", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::npy_target
