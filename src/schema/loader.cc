#include <algorithm>
#include <compare>
#include <utility>
#include <vector>

#include "base/sort.h"
#include "schema/build_enum.h"
#include "schema/build_fields.h"
#include "schema/names.h"
#include "schema/schema.h"
#include "schema/unresolved.h"

namespace tensorproto {

// Declares every type of a set before it builds any fields, which may have forward references.
class SchemaLoader {
 public:
  SchemaLoader(Context& context, Schema& schema)
      : context_(context), schema_(schema), arena_(schema.arena_) {}

  bool load(const Descriptor& set) {
    for (const Descriptor& file : set.children(descriptor::set::kFile)) TRY(declareFile(file));
    for (Declaration* extension = extensions_; extension != nullptr;) {
      TRY(attachExtension(*std::exchange(extension, extension->next)));
    }
    for (UnresolvedMessageType* unresolved = unresolvedTypes_; unresolved != nullptr;
         unresolved = unresolved->next)
      TRY(buildFields(context_, arena_, *unresolved));
    markRequired();
    return true;
  }

 private:
  template <typename T>
  T* copyToArena(const T& value) {
    return new (context_.arena.allocate(sizeof(T))) T(value);
  }

  bool fail(std::string_view name, std::string_view reason) {
    return failInvalidSchema(context_, name, reason);
  }

  bool setTypeName(const Descriptor& proto, const Scope& scope, std::string_view& fullName) {
    const std::string_view name = proto.text(descriptor::kName);
    fullName = arena_.copy(qualifyName(scope.name, name));
    TRY((isIdentifier(name) && isFullName(fullName)) || fail(fullName, "is not a valid name"));
    return (schema_.message(fullName) == nullptr && schema_.enumeration(fullName) == nullptr) ||
           fail(fullName, "is defined twice");
  }

  bool declareFile(const Descriptor& file) {
    namespace number = descriptor::file;
    const std::string_view name = file.text(descriptor::kName);
    // Concatenated descriptor sets repeat the files that they share.
    if (!name.empty() && !files_.insert(context_.arena, name, *this)) return true;
    const std::string_view syntax = file.text(number::kSyntax);
    Scope scope{.name = file.text(number::kPackage), .features = kProto2Features};
    TRY(scope.name.empty() || isFullName(scope.name) || fail(scope.name, "is not a valid name"));
    if (syntax == "proto3") {
      scope.features = kProto3Features;
    } else if (syntax == "editions" && file.getInteger(number::kEdition) != 0) {
      scope.features =
          Features{}.applyOverrides(file.child(number::kOptions).child(number::kFeatures));
    } else if (!syntax.empty() && syntax != "proto2") {
      return fail(name, "has a syntax that is not proto2, proto3 or an edition");
    }
    return declareMembers(file, scope, number::kMessage, number::kEnum, number::kExtension, 0);
  }

  bool declareMembers(const Descriptor& parent, const Scope& scope, uint32_t messages,
                      uint32_t enums, uint32_t extensions, uint32_t depth) {
    // This is independent of the call's `maxDepth`, since any call may trigger a schema load.
    constexpr uint32_t kMaxDeclarationDepth = 100;
    if (depth > kMaxDeclarationDepth)
      return fail(scope.name, "exceeds the nesting depth limit of 100");
    for (const Descriptor& proto : parent.children(messages)) {
      TRY(declareMessage(proto, scope, depth));
    }
    for (const Descriptor& proto : parent.children(enums)) TRY(declareEnum(proto, scope));
    for (const Descriptor& proto : parent.children(extensions)) {
      extensions_ = copyToArena(Declaration{.proto = proto, .scope = scope, .next = extensions_});
    }
    return true;
  }

  bool declareMessage(const Descriptor& proto, const Scope& parent, uint32_t depth) {
    namespace number = descriptor::message;
    const Descriptor options = proto.child(number::kOptions);
    auto& type = arena_.make<MessageType>();
    TRY(setTypeName(proto, parent, type.fullName));
    type.schema = &schema_;
    type.isMapEntry = options.getInteger(number::kMapEntry) != 0;
    type.isMessageSet = options.getInteger(number::kMessageSet) != 0;
    schema_.messagesByName_.insert(arena_, type.fullName, type);
    schema_.messages_.push_back(&type);

    const std::vector<Descriptor> reserved = proto.children(number::kReservedName);
    type.reservedNames = arena_.makeArray<std::string_view>(reserved.size());
    std::ranges::transform(reserved, type.reservedNames.begin(), &Descriptor::asText);

    unresolvedTypes_ =
        copyToArena(UnresolvedMessageType{.type = &type, .proto = proto, .next = unresolvedTypes_});
    unresolvedByName_.insert(context_.arena, type.fullName, *unresolvedTypes_);
    const Scope scope{.name = type.fullName,
                      .features = parent.features.applyOverrides(options.child(number::kFeatures))};
    for (const Descriptor& field : proto.children(number::kField)) {
      addField(*unresolvedTypes_, *copyToArena(Declaration{.proto = field, .scope = scope}));
    }
    return declareMembers(proto, scope, number::kNested, number::kEnum, number::kExtension,
                          depth + 1);
  }

  bool declareEnum(const Descriptor& proto, const Scope& scope) {
    auto& type = arena_.make<EnumType>();
    TRY(setTypeName(proto, scope, type.fullName));
    schema_.enumsByName_.insert(arena_, type.fullName, type);
    return buildEnum(context_, arena_, proto, scope.features, type);
  }

  static void addField(UnresolvedMessageType& unresolved, Declaration& field) {
    field.next = std::exchange(unresolved.fields, &field);
    ++unresolved.fieldCount;
  }

  bool attachExtension(Declaration& extension) {
    const std::string_view extendee = extension.getReference(descriptor::field::kExtendee);
    const UnresolvedMessageType* unresolved = unresolvedByName_.get(extendee);
    if (unresolved == nullptr)
      return failIncompleteSchema(context_, extension.proto.text(descriptor::kName), extendee);
    addField(*const_cast<UnresolvedMessageType*>(unresolved), extension);
    return true;
  }

  // Propagates `reachesRequired` from each type to its containing types, in one pass over the
  // fields.
  void markRequired() {
    struct Use {
      const MessageType* contained;
      MessageType* container;
    };
    std::vector<Use> uses;
    std::vector<const MessageType*> marked;
    const auto mark = [&marked](MessageType& type) {
      if (!std::exchange(type.reachesRequired, true)) marked.push_back(&type);
    };
    for (const UnresolvedMessageType* unresolved = unresolvedTypes_; unresolved != nullptr;
         unresolved = unresolved->next) {
      for (const Field& field : unresolved->type->fields) {
        if (field.isRequired || (field.message != nullptr && field.message->reachesRequired)) {
          mark(*unresolved->type);
        } else if (field.message != nullptr) {
          uses.push_back({.contained = field.message, .container = unresolved->type});
        }
      }
    }
    if (marked.empty()) return;
    sortBy<[](const Use& a, const Use& b) {
      return std::compare_three_way()(a.contained, b.contained);
    }>(std::span(uses));
    while (!marked.empty()) {
      const MessageType* contained = marked.back();
      marked.pop_back();
      auto use = std::ranges::lower_bound(uses, contained, {}, &Use::contained);
      for (; use != uses.end() && use->contained == contained; ++use) mark(*use->container);
    }
  }

  Context& context_;
  Schema& schema_;
  Arena& arena_;
  UnresolvedMessageType* unresolvedTypes_ = nullptr;
  Declaration* extensions_ = nullptr;
  NameMap<UnresolvedMessageType> unresolvedByName_;
  NameMap<SchemaLoader> files_;
};

bool Schema::add(Context& context, Bytes descriptorSet) {
  // The schema's names are views into this copy.
  Descriptor::Source source(context, asBytes(arena_.copy(asText(descriptorSet))));
  const bool loaded =
      SchemaLoader(context, *this).load({source, {.position = 0, .size = source.reader.size()}});
  if (!source.isCorrupt) return loaded;
  return context.fail(kInvalidSchema,
                      {"the descriptor set is truncated or corrupt; write one with protoc "
                       "--include_imports --descriptor_set_out"});
}

}  // namespace tensorproto
