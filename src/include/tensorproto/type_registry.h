#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensorproto/message.h"

namespace tensorproto {

class Schema;

// An immutable set of message types. Copies share it, and each Message keeps its own type alive.
class TypeRegistry {
 public:
  // Returns the built-in TensorFlow and TensorFlow Serving types.
  [[nodiscard]] static const TypeRegistry& getBuiltin();
  // Loads a FileDescriptorSet, as written by `protoc --include_imports --descriptor_set_out`.
  [[nodiscard]] static Result<TypeRegistry> load(std::span<const std::byte> descriptorSet);

  // There is no move constructor, so a registry is never empty.
  TypeRegistry(const TypeRegistry&) = default;
  TypeRegistry& operator=(const TypeRegistry&) = default;

  // Returns the full name of every message type.
  [[nodiscard]] std::vector<std::string> listTypeNames() const;

  // These correspond to the functions in message.h.
  [[nodiscard]] Result<Message> createMessage(std::string_view typeName,
                                              const Limits& limits = {}) const;
  [[nodiscard]] Result<Message> decodeMessage(std::string_view typeName,
                                              std::span<const std::byte> bytes,
                                              const Limits& limits = {}) const;
  [[nodiscard]] Result<Message> parseText(std::string_view typeName, std::string_view text,
                                          const ReadOptions& options = {}) const;
  [[nodiscard]] Result<Message> parseJson(std::string_view typeName, std::string_view json,
                                          const ReadOptions& options = {}) const;

 private:
  explicit TypeRegistry(std::shared_ptr<const Schema> schema) : schema_(std::move(schema)) {}

  std::shared_ptr<const Schema> schema_;
};

}  // namespace tensorproto
