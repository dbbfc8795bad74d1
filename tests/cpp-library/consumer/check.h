#pragma once

#include <tensorproto/tensorproto.h>

#include <source_location>
#include <string>
#include <string_view>

// The consumer project has no dependency besides the installed library, so it has no GoogleTest.

bool registerTest(const char* name, void (*run)());

#define TEST(name)                                                  \
  static void name();                                               \
  static const bool name##IsRegistered = registerTest(#name, name); \
  static void name()

// A failed check is printed with its location, and sets the exit status.
void check(bool condition, std::string_view detail = "",
           std::source_location location = std::source_location::current());

// Checks that `result` is an error with `code` whose formatted message contains `text`.
template <typename T>
void checkError(const tensorproto::Result<T>& result, tensorproto::ErrorCode code,
                std::string_view text,
                std::source_location location = std::source_location::current()) {
  if (result) return check(false, "expected an error", location);
  const std::string message = formatError(result.error());
  check(result.error().code == code && message.contains(text),
        std::string(getName(result.error().code)) + ": " + message, location);
}

std::string readFile(const std::string& path);

inline std::span<const std::byte> toBytes(std::string_view text) {
  return std::as_bytes(std::span(text));
}
