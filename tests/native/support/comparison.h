#pragma once

#include <string>
#include <string_view>

// Each function parses an input with the core and with libprotobuf, and describes how the results
// differ. It returns an empty string if they agree, or differ only as docs/fuzzing.md lists.
namespace tensorproto::test {

std::string compareBinary(const std::string& type, std::string_view bytes);
std::string compareText(const std::string& type, std::string_view text);
std::string compareJson(const std::string& type, std::string_view json);

}  // namespace tensorproto::test
