#pragma once

#include <string>
#include <string_view>

namespace tensorproto {

bool isIdentifier(std::string_view name);

// Returns whether `name` consists of dot-separated identifiers and has at most 1,024 characters.
bool isFullName(std::string_view name);

std::string qualifyName(std::string_view scope, std::string_view name);

std::string getDefaultJsonName(std::string_view name);

}  // namespace tensorproto
