#include <emscripten/bind.h>

#include <algorithm>
#include <bit>

#include "base/simd.h"
#include "base/utf8.h"
#include "bindings/json_result_writer.h"
#include "bindings/session.h"
#include "interchange/csv_cell.h"
#include "interchange/npy_header.h"
#include "interchange/npy_values.h"
#include "interchange/print_numbers.h"

namespace tensorproto::bindings {
namespace {

// Prints `count` elements as CSV. The first is at index `column` in a row of `columnCount`.
Address printNumbers(int32_t number, Address elements, uint32_t count, uint32_t column,
                     uint32_t columnCount) {
  const Dtype& dtype = *findDtype(number);
  const uint8_t* element = &at<const uint8_t>(elements);
  Buffer& out = createTextBuffer();
  for (uint32_t i = 0; i < count; ++i, element += getDecodedElementSize(dtype)) {
    appendElement(out, dtype, element);
    if (++column == columnCount) column = 0;
    out.append(column == 0 ? '\n' : ',');
  }
  return createTextResult(out.text());
}

// Returns an element of a StringList whose first element is at `bytes`.
std::string_view viewListElement(Address bytes, Address offsetsAddress, uint32_t index) {
  const uint32_t* offsets = &at<const uint32_t>(offsetsAddress);
  return viewText(bytes + offsets[index] - offsets[0], offsets[index + 1] - offsets[index]);
}

// Returns `count` if every element is valid.
uint32_t findInvalidUtf8(Address bytes, Address offsets, uint32_t count) {
  uint32_t index = 0;
  while (index < count && getUtf16Length(viewListElement(bytes, offsets, index))) ++index;
  return index;
}

// Like printNumbers, for a StringList. The CSV is the output.
void writeCsvCells(Address bytes, Address offsets, uint32_t count, uint32_t column,
                   uint32_t columnCount) {
  Buffer& out = createTextBuffer();
  appendCsvCells(out, &at<const char>(bytes), {&at<const uint32_t>(offsets), count + 1}, column,
                 columnCount);
  getHostOutput().begin(out.size());
  getHostOutput().write(asBytes(out.text()));
}

// Converts `count` ascending UTF-16 offsets in valid UTF-8 `text` to byte offsets, in place.
void convertOffsetsToUtf8(Address address, uint32_t size, Address offsets, uint32_t count) {
  const uint8_t* text = &at<const uint8_t>(address);
  const auto skipAscii = [&](uint32_t position) {
    for (; position < size; position += 16) {
      const uint32_t highBits = wasm_i8x16_bitmask(wasm_v128_load(text + position));
      if (highBits != 0) return position + std::countr_zero(highBits);
    }
    return size;
  };
  uint32_t nonAsciiPosition = skipAscii(0);
  uint32_t extraSize = 0;
  for (uint32_t& offset : std::span(&at<uint32_t>(offsets), count)) {
    while (nonAsciiPosition < offset + extraSize) {
      const uint32_t characterSize = std::countl_one(text[nonAsciiPosition]);
      // A character of four bytes has two UTF-16 units.
      extraSize += std::min(characterSize, 3U) - 1;
      nonAsciiPosition = skipAscii(nonAsciiPosition + characterSize);
    }
    offset += extraSize;
  }
}

Address printCsvCell(Address text, uint32_t size, bool isFirstColumn) {
  Buffer& out = createTextBuffer();
  appendCsvCell(out, viewText(text, size), isFirstColumn);
  return createTextResult(out.text());
}

bool writeNpyHeader(int32_t dtype, Address shape, uint32_t rank, uint32_t stringItemSize) {
  TensorHeader header;
  Buffer& text = createTextBuffer();
  TRY(makeHeader(session.context, dtype, {&at<const int64_t>(shape), rank}, header));
  TRY(appendNpyHeader(session.context, header, stringItemSize, text));
  getHostOutput().begin(text.size());
  getHostOutput().write(asBytes(text.text()));
  return true;
}

// Reads the input as a .npy file. The result is the dtype and shape; the output is tensor_content.
Address readNpy() {
  NpyHeader header;
  if (!readNpyHeader(session.context, header) ||
      !readNpyValues(session.context, header, getHostOutput())) {
    return 0;
  }
  JsonResultWriter json;
  json.open('{').number("dtype", header.tensor.dtype->number()).open('[', "shape");
  for (const int64_t size : header.tensor.shape) json.number({}, size);
  return json.close(']').close('}').finish();
}

}  // namespace

EMSCRIPTEN_BINDINGS(interchange) {
  emscripten::function("printNumbers(dtype, elements, count, column, columnCount)", printNumbers);
  emscripten::function("findInvalidUtf8(bytes, offsets, count)", findInvalidUtf8);
  emscripten::function("writeCsvCells(bytes, offsets, count, column, columnCount)", writeCsvCells);
  emscripten::function("convertOffsetsToUtf8(text, size, offsets, count)", convertOffsetsToUtf8);
  emscripten::function("printCsvCell(text, size, isFirstColumn)", printCsvCell);
  emscripten::function("writeNpyHeader(dtype, shape, rank, stringItemSize)", writeNpyHeader);
  emscripten::function("readNpy", readNpy);
}

}  // namespace tensorproto::bindings
