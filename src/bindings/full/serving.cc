#include <emscripten/bind.h>

#include "bindings/columns.h"
#include "bindings/text_column.h"
#include "serving/rest.h"

namespace tensorproto::bindings {
namespace {

// js/src/serving/rest.ts writes these words in this order. The parser uses only the first three.
struct TensorArgument {
  Address name;
  uint32_t nameSize;
  int32_t dtype;
  Address shape;
  uint32_t rank;
  Address data;
  Address stringOffsets;
};

serving::BodyKind getBodyKind(bool isResponse) {
  return isResponse ? serving::BodyKind::kResponse : serving::BodyKind::kRequest;
}

Address printRestBody(Address arguments, uint32_t count, Address signatureName, uint32_t nameSize,
                      bool isResponse, bool isRowForm) {
  Context& context = session.context;
  const std::span tensors = context.arena.makeArray<serving::DecodedTensor>(count);
  for (uint32_t i = 0; i < count; ++i) {
    const TensorArgument& argument = (&at<const TensorArgument>(arguments))[i];
    tensors[i].name = viewText(argument.name, argument.nameSize);
    tensors[i].data = &at<const uint8_t>(argument.data);
    tensors[i].stringOffsets = &at<const uint32_t>(argument.stringOffsets);
    const std::span shape(&at<const int64_t>(argument.shape), argument.rank);
    if (!makeHeader(context, argument.dtype, shape, tensors[i].header)) return 0;
  }
  Buffer& out = createTextBuffer();
  const serving::PrintOptions options{getBodyKind(isResponse), isRowForm,
                                      viewText(signatureName, nameSize)};
  return serving::printRestBody(context, tensors, options, out) ? createTextResult(out.text()) : 0;
}

// The items of the result are the signature name and, for each tensor, its occurrence count, shape,
// values and strings.
Address parseRestBody(Address text, uint32_t size, Address arguments, uint32_t count,
                      bool isResponse) {
  std::vector<serving::ParsedTensor> tensors(count);
  for (uint32_t i = 0; i < count; ++i) {
    const TensorArgument& argument = (&at<const TensorArgument>(arguments))[i];
    tensors[i].name = viewText(argument.name, argument.nameSize);
    tensors[i].dtype = findDtype(argument.dtype);
  }
  std::string_view signatureName;
  if (!serving::parseRestBody(session.context, viewText(text, size), getBodyKind(isResponse),
                              tensors, signatureName)) {
    return 0;
  }
  TextColumn items;
  const auto addArray = [&](auto array) {
    items.add({reinterpret_cast<const char*>(array.data()), array.size_bytes()});
  };
  items.add(signatureName);
  for (const serving::ParsedTensor& tensor : tensors) {
    addArray(std::span(&tensor.occurrenceCount, 1));
    addArray(std::span(tensor.shape));
    addArray(std::span(tensor.values));
    items.add(tensor.strings);
  }
  return createColumnsResult(items.bytes, items.ends);
}

}  // namespace

EMSCRIPTEN_BINDINGS(serving) {
  emscripten::function(
      "printRestBody(tensors, count, signatureName, nameSize, isResponse, isRowForm)",
      printRestBody);
  emscripten::function("parseRestBody(text, size, tensors, count, isResponse)", parseRestBody);
}

}  // namespace tensorproto::bindings
