#include "tensorproto/type_registry.h"

#include <algorithm>

#include "api/builtin_schema.h"
#include "api/message_state.h"
#include "base/nearest.h"
#include "base/utf8.h"
#include "json/parse.h"
#include "message/decode.h"
#include "text/parse.h"

namespace tensorproto {

using namespace api;

namespace {

bool isEcosystemType(const MessageType* type) {
  constexpr std::string_view kPackages[] = {"object_detection.", "tensorboard.",
                                            "tensorflow.metadata.", "tensorflow.profiler."};
  return std::ranges::any_of(
      kPackages, [&](std::string_view package) { return type->fullName.starts_with(package); });
}

// Resolves a full name, a suffix of one, or an Any's type URL.
const MessageType* findType(Context& context, const Schema& schema, std::string_view typeName) {
  std::string_view name = typeName.substr(typeName.rfind('/') + 1);
  if (name.starts_with('.')) name.remove_prefix(1);
  // tensorflow.SavedObject takes precedence over the Keras type with that short name.
  for (const std::string_view package : {"", "tensorflow."}) {
    const MessageType* type = schema.message(concat({package, name}));
    if (type != nullptr && !type->isMapEntry) return type;
  }

  const std::string suffix = concat({".", name});
  std::vector<const MessageType*> matches;
  for (const MessageType* type : schema.messages()) {
    if (!type->isMapEntry && type->fullName.ends_with(suffix)) matches.push_back(type);
  }
  // Among the built-in types, those of TensorFlow and Serving take precedence.
  if (matches.size() > 1 && !std::ranges::all_of(matches, isEcosystemType) &&
      &schema == getBuiltinSchema().get())
    std::erase_if(matches, isEcosystemType);
  if (matches.size() == 1) return matches[0];

  std::string reason = concat({matches.empty() ? "unknown" : "ambiguous", " message type \"",
                               sanitizeText(typeName, 200), "\""});
  for (const MessageType* type : matches) {
    reason += concat({type == matches[0] ? ": it matches " : " and ", type->fullName});
  }
  if (matches.empty()) {
    NearestName nearest(getShortName(name));
    for (const MessageType* type : schema.messages()) {
      if (!type->isMapEntry) nearest.addCandidate(getShortName(type->fullName));
    }
    if (!nearest.best().empty()) reason += concat({"; did you mean ", nearest.best(), "?"});
  }
  context.fail(kUnknownType, {reason});
  return nullptr;
}

// Returns a copy of `read(context, type)`.
template <typename Read>
Result<Message> readMessage(const std::shared_ptr<const Schema>& schema, std::string_view typeName,
                            size_t inputSize, const Limits& limits, Read read) {
  return runCall(limits, [&](Context& context) -> Result<Message> {
    const MessageType* type = findType(context, *schema, typeName);
    if (type == nullptr || !checkInputSize(context, inputSize)) return takeError(context);
    const MessageRef message = read(context, *type);
    if (!message) return takeError(context);
    return createOwnedMessage(schema, limits, message);
  });
}

using Parser = MessageRef (*)(Context&, const MessageType&, std::string_view, ParseOptions);

Result<Message> parseMessage(const std::shared_ptr<const Schema>& schema, std::string_view typeName,
                             std::string_view text, const ReadOptions& options, Parser parse) {
  return readMessage(schema, typeName, text.size(), options.limits,
                     [&](Context& context, const MessageType& type) {
                       std::vector<Ignored> ignored;
                       return parse(context, type, copyWithPadding(context.arena, text),
                                    {.ignored = options.ignoreUnknown ? &ignored : nullptr});
                     });
}

}  // namespace

const TypeRegistry& TypeRegistry::getBuiltin() {
  static const auto& registry = *new TypeRegistry(getBuiltinSchema());
  return registry;
}

Result<TypeRegistry> TypeRegistry::load(std::span<const std::byte> descriptorSet) {
  return runCall({}, [&](Context& context) -> Result<TypeRegistry> {
    auto schema = std::make_shared<Schema>();
    if (!checkInputSize(context, descriptorSet.size()) ||
        !schema->add(context, toBytes(descriptorSet))) {
      return takeError(context);
    }
    return TypeRegistry(std::move(schema));
  });
}

std::vector<std::string> TypeRegistry::listTypeNames() const {
  std::vector<std::string> names;
  for (const MessageType* type : schema_->messages()) {
    if (!type->isMapEntry) names.emplace_back(type->fullName);
  }
  return names;
}

Result<Message> TypeRegistry::createMessage(std::string_view typeName, const Limits& limits) const {
  return readMessage(schema_, typeName, 0, limits, [](Context& context, const MessageType& type) {
    return MessageRef::create(context.arena, type);
  });
}

Result<Message> TypeRegistry::decodeMessage(std::string_view typeName,
                                            std::span<const std::byte> bytes,
                                            const Limits& limits) const {
  return readMessage(schema_, typeName, bytes.size(), limits,
                     [&](Context& context, const MessageType& type) {
                       return decode(context, type, Slice(toBytes(bytes)));
                     });
}

Result<Message> TypeRegistry::parseText(std::string_view typeName, std::string_view text,
                                        const ReadOptions& options) const {
  return parseMessage(schema_, typeName, text, options, tensorproto::parseText);
}

Result<Message> TypeRegistry::parseJson(std::string_view typeName, std::string_view json,
                                        const ReadOptions& options) const {
  return parseMessage(schema_, typeName, json, options, tensorproto::parseJson);
}

Result<Message> createMessage(std::string_view typeName, const Limits& limits) {
  return TypeRegistry::getBuiltin().createMessage(typeName, limits);
}

Result<Message> decodeMessage(std::string_view typeName, std::span<const std::byte> bytes,
                              const Limits& limits) {
  return TypeRegistry::getBuiltin().decodeMessage(typeName, bytes, limits);
}

Result<Message> parseText(std::string_view typeName, std::string_view text,
                          const ReadOptions& options) {
  return TypeRegistry::getBuiltin().parseText(typeName, text, options);
}

Result<Message> parseJson(std::string_view typeName, std::string_view json,
                          const ReadOptions& options) {
  return TypeRegistry::getBuiltin().parseJson(typeName, json, options);
}

}  // namespace tensorproto
