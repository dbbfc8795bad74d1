#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "schema/types.h"

namespace tensorproto {

// A registry of types by full name. Built-in and user-defined types both come from descriptor sets.
class Schema {
 public:
  // Adds the types of a FileDescriptorSet, which may refer to those of earlier ones. After a
  // failure the schema must not be used.
  bool add(Context& context, Bytes descriptorSet);

  [[nodiscard]] const MessageType* message(std::string_view fullName) const {
    return messagesByName_.get(fullName);
  }
  [[nodiscard]] const EnumType* enumeration(std::string_view fullName) const {
    return enumsByName_.get(fullName);
  }
  // Returns the type that an Any's type URL names, or null.
  [[nodiscard]] const MessageType* findMessageByUrl(std::string_view typeUrl) const {
    const size_t slash = typeUrl.rfind('/');
    if (slash == std::string_view::npos) return nullptr;
    const MessageType* type = message(typeUrl.substr(slash + 1));
    return type != nullptr && !type->isMapEntry ? type : nullptr;
  }
  [[nodiscard]] std::span<const MessageType* const> messages() const { return messages_; }

 private:
  friend class SchemaLoader;

  Arena arena_;
  std::vector<const MessageType*> messages_;
  NameMap<MessageType> messagesByName_;
  NameMap<EnumType> enumsByName_;
};

}  // namespace tensorproto
