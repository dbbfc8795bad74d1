#pragma once

#include <initializer_list>
#include <map>
#include <source_location>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tensorproto::test::fuzz {

// Accepts arbitrary bytes, and throws or crashes on a finding.
using TargetFunction = void (*)(std::string_view input);

std::map<std::string, TargetFunction>& getTargets();

// Registers a target in getTargets() during static initialization.
struct Target {
  Target(const char* name, TargetFunction run) noexcept { getTargets()[name] = run; }
};

// Reports a finding if `condition` is false. The report includes `details`.
void check(bool condition, std::initializer_list<std::string_view> details = {},
           std::source_location location = std::source_location::current());

// Checks that `error` has a reason, and that its text is UTF-8 without control characters.
void checkError(const Error& error,
                std::source_location location = std::source_location::current());

// Removes the first line of `input`, and returns it.
std::string_view takeLine(std::string_view& input);

}  // namespace tensorproto::test::fuzz
