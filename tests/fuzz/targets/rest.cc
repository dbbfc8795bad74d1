// The input is a dtype number as one byte, and then a REST body with the tensors "a" and "b".
#include "serving/rest.h"

#include <array>

#include "fuzz/support/target.h"
#include "support/test_call_context.h"

namespace tensorproto::test::fuzz::rest_target {
namespace {

void checkBody(std::string_view body, const Dtype& dtype, serving::BodyKind kind, size_t count) {
  TestCallContext call(body);
  std::array<serving::ParsedTensor, 2> tensors{
      {{.name = "a", .dtype = &dtype}, {.name = "b", .dtype = &dtype}}};
  std::string_view signatureName;
  if (!serving::parseRestBody(call.context, call.padded(), kind, std::span(tensors).first(count),
                              signatureName)) {
    checkError(call.context.error);
    return;
  }
  for (const serving::ParsedTensor& tensor : tensors) {
    uint64_t elementCount = tensor.occurrenceCount > 0 ? 1 : 0;
    for (const uint32_t size : tensor.shape) elementCount *= size;
    check(tensor.values.size() == elementCount, {body});
  }
}

void runTarget(std::string_view input) {
  const Dtype* dtype = input.empty() ? nullptr : findDtype(input[0]);
  if (dtype == nullptr) return;
  for (const size_t count : {1, 2}) {
    checkBody(input.substr(1), *dtype, serving::BodyKind::kRequest, count);
    checkBody(input.substr(1), *dtype, serving::BodyKind::kResponse, count);
  }
}

const Target kTarget("rest", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::rest_target
