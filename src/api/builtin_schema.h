#pragma once

#include <memory>

#include "schema/schema.h"

namespace tensorproto::api {

// Returns the types of proto/, which are loaded on first use.
const std::shared_ptr<const Schema>& getBuiltinSchema();

}  // namespace tensorproto::api
