// The input is a line with a type name, followed by a binary message.
#include "fuzz/support/messages.h"
#include "fuzz/support/target.h"
#include "message/decode.h"
#include "support/comparison.h"
#include "support/test_call_context.h"

namespace tensorproto::test::fuzz::wire_target {
namespace {

void runTarget(std::string_view input) {
  const MessageType* type = takeType(input);
  if (type == nullptr) return;
  const std::string difference = compareBinary(std::string(type->fullName), input);
  check(difference.empty(), {difference});

  TestCallContext call(input);
  const MessageRef message = decode(call.context, *type, Slice(call.resident()));
  if (!message) {
    checkError(call.context.error);
    check(call.context.error.offset <= input.size());
    return;
  }
  // Longer inputs exist to exercise the window, and printing them would dominate the run time.
  if (input.size() > 3000) return;
  checkRoundTrips(call.context, message);

  std::string mutated(input);
  if (!mutated.empty()) mutated[hashText(input) % input.size()] ^= 1;
  const MessageRef other = decode(call.context, *type, Slice(mutated));
  checkDiff(call.context, message, other ? other : MessageRef::create(call.context.arena, *type));
}

const Target kTarget("wire", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::wire_target
