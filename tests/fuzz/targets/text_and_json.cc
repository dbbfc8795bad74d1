// The input is a line with a type name, followed by a message in text format or JSON.
#include "fuzz/support/messages.h"
#include "fuzz/support/target.h"
#include "json/parse.h"
#include "message/encode.h"
#include "support/comparison.h"
#include "support/test_call_context.h"
#include "text/parse.h"

namespace tensorproto::test::fuzz::text_and_json_target {
namespace {

template <auto Parse, auto Compare>
void runTarget(std::string_view input) {
  const MessageType* type = takeType(input);
  if (type == nullptr) return;
  const std::string difference = Compare(std::string(type->fullName), input);
  check(difference.empty(), {difference});

  TestCallContext call(input);
  Context& context = call.context;
  const auto read = [&](std::vector<Ignored>* ignored) {
    const MessageRef message = Parse(context, *type, call.padded(), {.ignored = ignored});
    if (!message) checkError(context.error);
    check(message || context.error.location.line > 0, {context.error.reason});
    return message;
  };
  std::vector<Ignored> ignored;
  const MessageRef strict = read(nullptr);
  const MessageRef lenient = read(&ignored);
  check(static_cast<bool>(strict) == (lenient && ignored.empty()));
  if (strict) check(haveEqualEncoding(context.arena, strict, lenient));
  if (lenient) checkRoundTrips(context, lenient);
}

const Target kText("text", runTarget<parseText, compareText>);
const Target kJson("json", runTarget<parseJson, compareJson>);

}  // namespace
}  // namespace tensorproto::test::fuzz::text_and_json_target
