#pragma once

#include <optional>

#include "base/arena.h"
#include "base/concat.h"
#include "base/error.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/string_table.h"

namespace tensorproto {

// Per-call state: arena, string table, limits and input. A function that takes a `Context` signals
// failure by returning false, nullptr or an empty value, and stores the details in `error`.
struct Context {
  Arena arena{size_t{256} << 10};
  StringTable strings;
  Limits limits;
  // Required only if a Slice is not resident.
  Input* input = nullptr;
  Error error;
  // Whether binary input contained an unknown field, including one that was discarded.
  bool hasUnknownFields = false;

  // The fail functions record an error and return false.
  COLD bool fail(ErrorCode code, Fragments reason);
  COLD bool failTooDeep();
  COLD bool failTooLarge(uint64_t messageBytes);
  // The setters add details to the recorded error, and also return false.
  COLD bool setMismatch(Fragment expected, Fragment actual);
  COLD bool setHint(ErrorHint hint);

  // Ends the call, and invalidates every message and slice that it allocated.
  void reset() {
    arena.reset();
    strings.clear();
    hasUnknownFields = false;
  }
};

}  // namespace tensorproto
