#include "api/call.h"

namespace tensorproto::api {
namespace {

bool checkLimit(Context& context, std::string_view name, uint64_t value, uint64_t max) {
  if (value <= max) return true;
  context.fail(kInvalidArgument, {"Limits::", name, ": expected at most ", max, ", got ", value});
  return context.setMismatch(max, value);
}

}  // namespace

std::unexpected<Error> createError(ErrorCode code, Fragments reason) {
  return std::unexpected(Error{.code = code, .reason = concat(reason)});
}

bool checkListSize(Context& context, uint64_t elementCount, size_t elementSize) {
  const uint64_t maxCount = kMaxMessageBytes / elementSize;
  if (elementCount <= maxCount) return true;
  context.fail(kLimitExceeded, {"expected at most ", maxCount, " elements, got ", elementCount});
  return context.setMismatch(maxCount, elementCount);
}

std::string_view copyWithPadding(Arena& arena, std::string_view text) {
  uint8_t* copy = arena.allocate(text.size() + kPadding);
  copyBytes(copy, asBytes(text));
  std::memset(copy + text.size(), 0, kPadding);
  return asText({copy, text.size()});
}

bool setLimits(Context& context, const Limits& limits) {
  context.limits = limits;
  return checkLimit(context, "maxDepth", limits.maxDepth, kMaxRecursionDepth) &&
         checkLimit(context, "maxMessageBytes", limits.maxMessageBytes, kMaxMessageBytes);
}

}  // namespace tensorproto::api
