#pragma once

#include <tensorproto/error.h>

namespace tensorproto {

using enum ErrorCode;

// Marks a function that formats an error or handles a rare case. It is optimized for size,
// even in a file that is compiled for speed.
#ifdef __clang__
#define COLD [[gnu::cold, gnu::noinline, clang::minsize]]
#else
#define COLD [[gnu::cold, gnu::noinline]]
#endif

// Returns false from the enclosing function if `step` fails. `step` has recorded the error.
#define TRY(step)             \
  do {                        \
    if (!(step)) [[unlikely]] \
      return false;           \
  } while (false)

}  // namespace tensorproto
