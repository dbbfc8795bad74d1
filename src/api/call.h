#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <type_traits>

#include "base/context.h"
#include "tensorproto/result.h"

// Adapts the core's convention, a Context that stores the error, to Result.

namespace tensorproto::api {

inline Bytes toBytes(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

inline std::unexpected<Error> takeError(Context& context) {
  return std::unexpected(std::move(context.error));
}

std::unexpected<Error> createError(ErrorCode code, Fragments reason);

// Validates `limits`, and stores them in `context`.
bool setLimits(Context& context, const Limits& limits);

// A Slice has a 32-bit size, so this check must precede its construction.
inline bool checkInputSize(Context& context, uint64_t size) {
  return size <= context.limits.maxMessageBytes || context.failTooLarge(size);
}

// Fails if a list of the flat form would not fit in a Slice.
bool checkListSize(Context& context, uint64_t elementCount, size_t elementSize);

// Returns a copy of `text` that is followed by the kPadding zero bytes that a lexer requires.
std::string_view copyWithPadding(Arena& arena, std::string_view text);

// Returns `operation()`, or kOutOfMemory if an allocation fails.
template <typename Operation>
std::invoke_result_t<Operation> catchOutOfMemory(Operation operation) {
  try {
    return operation();
  } catch (const std::bad_alloc&) {
    // The reason fits in std::string's inline buffer.
    return std::unexpected(Error{.code = kOutOfMemory, .reason = "out of memory"});
  }
}

// Returns `operation(context)`. Each call has its own Context, so calls share no mutable state.
template <typename Operation>
std::invoke_result_t<Operation, Context&> runCall(const Limits& limits, Operation operation) {
  return catchOutOfMemory([&] -> std::invoke_result_t<Operation, Context&> {
    Context context;
    if (!setLimits(context, limits)) return takeError(context);
    return operation(context);
  });
}

}  // namespace tensorproto::api
