#pragma once

#include <expected>
#include <string>

#include "tensorproto/error.h"

namespace tensorproto {

// The return type of every function that can fail. Such a function reports a failed allocation as
// an error with the code kOutOfMemory, and does not throw.
template <typename T>
using Result = std::expected<T, Error>;

// Formats `error` for display: its file, location, reason, hint and excerpt.
[[nodiscard]] std::string formatError(const Error& error);

}  // namespace tensorproto
