#include "base/context.h"

namespace tensorproto {

bool Context::fail(ErrorCode code, Fragments reason) {
  Error next;
  next.code = code;
  next.reason = concat(reason);
  error = std::move(next);
  return false;
}

bool Context::setMismatch(Fragment expected, Fragment actual) {
  error.expected = concat({expected});
  error.actual = concat({actual});
  return false;
}

bool Context::setHint(ErrorHint hint) {
  error.hint = hint;
  return false;
}

bool Context::failTooDeep() {
  fail(kLimitExceeded, {"message nesting depth exceeds the limit of ", limits.maxDepth});
  setMismatch(limits.maxDepth, limits.maxDepth + 1);
  return setHint(ErrorHint::kRaiseMaxDepth);
}

bool Context::failTooLarge(uint64_t messageBytes) {
  fail(kLimitExceeded,
       {"message size (", messageBytes, " bytes) exceeds the limit of ", limits.maxMessageBytes});
  setMismatch(limits.maxMessageBytes, messageBytes);
  return setHint(ErrorHint::kRaiseMaxMessageBytes);
}

}  // namespace tensorproto
