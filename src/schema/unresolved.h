#pragma once

#include <cstddef>
#include <string_view>

#include "base/context.h"
#include "schema/descriptor.h"
#include "schema/features.h"
#include "schema/types.h"

// The loader's intermediate types. They are allocated in the call's arena, and the resolved types
// in the schema's arena.
namespace tensorproto {

struct Scope {
  std::string_view name;
  Features features;
};

// A field or extension whose type references are not yet resolved.
struct Declaration {
  Descriptor proto;
  Scope scope;
  Declaration* next = nullptr;

  // Returns the full name in descriptor field `number`, without the leading dot that protoc writes.
  [[nodiscard]] std::string_view getReference(uint32_t number) const {
    const std::string_view name = proto.text(number);
    return name.substr(name.starts_with('.') ? 1 : 0);
  }
};

// A declared message type whose fields are not yet built.
struct UnresolvedMessageType {
  MessageType* type = nullptr;
  Descriptor proto;
  Declaration* fields = nullptr;
  size_t fieldCount = 0;
  UnresolvedMessageType* next = nullptr;
};

COLD bool failInvalidSchema(Context& context, std::string_view name, std::string_view reason);
COLD bool failIncompleteSchema(Context& context, std::string_view referrer,
                               std::string_view missing);

}  // namespace tensorproto
