#include "base/bytes.h"
#include "base/limits.h"
#include "bindings/constants/printer.h"
#include "tensorproto/error.h"

namespace tensorproto::constants {
namespace {

const Section kErrors([] {
#define TENSORPROTO_NAME(enumerator, name) name,
  printLine({"/** The cause of a failure. Codes are stable; docs/errors.md describes each. */"});
  printStringUnion("ErrorCode", {TENSORPROTO_ERROR_CODES(TENSORPROTO_NAME)});
  printLine({"/** A corrective action. Each interface words it for its own users. */"});
  printStringUnion("ErrorHint", {TENSORPROTO_ERROR_HINTS(TENSORPROTO_NAME)});
#undef TENSORPROTO_NAME
});

const Section kLimits([] {
  constexpr Limits kDefaults;
  printNumber("DEFAULT_MAX_DEPTH", kDefaults.maxDepth);
  printNumber("DEFAULT_MAX_MESSAGE_BYTES", kDefaults.maxMessageBytes);
  printNumber("DEFAULT_MAX_TENSOR_BYTES", kDefaults.maxTensorBytes);
  printNumber("MAX_DEPTH", kMaxRecursionDepth);
  printNumber("MAX_MESSAGE_BYTES", kMaxMessageBytes);
  printNumber("MAX_TENSOR_BYTES", kMaxSafeInteger);
  printNumber("MAX_TEXT_BYTES", kMaxTextBytes);
  printNumber("PADDING_BYTES", kPadding);
});

}  // namespace
}  // namespace tensorproto::constants

// The sections are printed before this runs.
int main() {}
