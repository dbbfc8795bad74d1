#pragma once

#include <string_view>

#include "detect/match_score.h"

namespace tensorproto::detect {

enum class Container { kFile, kRecords };

// Returns the prior weight of a built-in type in `container`. It
// is 0 for the types that are normally part of another.
int getBuiltinPrior(const MessageType& type, const MatchScore& score, Container container);

// Whether `type` is an ecosystem type that whole files have. Others of those are never detected.
bool isEcosystemFileType(const MessageType& type);

// Whether the file name in `path` is usual for an ecosystem type.
bool isEcosystemFileName(std::string_view path);

// Whether the input lacks a field that every real message of this built-in type has.
bool lacksExpectedField(const MessageType& type, const MatchScore& score);

// Whether an outermost message lacks a field that it has in every real file of this type.
bool lacksExpectedChildField(const MessageType& type, const MatchScore& score);

// Returns the prior weight of a type of the user's schema. It is higher if no field has that type.
int getUserPrior(const MessageType& type);

// Returns the length of the part of the file name that suggests `type`, or 0.
size_t scoreFileName(const MessageType& type, std::string_view path);

}  // namespace tensorproto::detect
