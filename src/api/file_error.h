#pragma once

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "base/context.h"

namespace tensorproto::api {

// Returns the error of a failed file stream operation, such as "open". The caller clears errno
// before the operation, since streams do not report a cause.
inline Error createFileError(std::string_view operation, const std::filesystem::path& path) {
  const std::string cause = errno != 0 ? std::generic_category().message(errno) : "I/O error";
  return {.code = kUnreadableFile,
          .reason =
              concat({"cannot ", operation, path.empty() ? " the stream: " : " the file: ", cause}),
          .file = path.string()};
}

}  // namespace tensorproto::api
