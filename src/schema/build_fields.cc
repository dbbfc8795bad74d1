#include "schema/build_fields.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/sort.h"
#include "base/utf8.h"
#include "schema/names.h"
#include "schema/schema.h"
#include "schema/well_known.h"

namespace tensorproto {
namespace {

// Returns whether a delimited field has the form of a proto2 group, in which case text format uses
// its type name.
bool isGroupLike(const Field& field, std::string_view scope) {
  const std::string_view typeName = getShortName(field.message->fullName);
  const auto toLower = [](char c) { return c >= 'A' && c <= 'Z' ? c | 0x20 : c; };
  return field.message->fullName == concat({scope, ".", typeName}) &&
         std::ranges::equal(typeName, field.name, {}, toLower);
}

// Sets the cardinality of `field`, whose type is resolved, and the properties derived from it.
void setLabel(const Descriptor& proto, const Features& features, const MessageType& owner,
              Field& field) {
  namespace number = descriptor::field;
  constexpr uint64_t kRequired = 2;
  constexpr uint64_t kRepeated = 3;
  const uint64_t label = proto.getInteger(number::kLabel);
  const bool isInOneof = proto.has(number::kOneofIndex);
  field.isExtension = proto.has(number::kExtendee);
  field.isRepeated = label == kRepeated;
  field.isMap = field.isRepeated && field.kind == Kind::kMessage && field.message->isMapEntry;
  field.isRequired = !field.isRepeated &&
                     (label == kRequired || features.presence == Features::Presence::kRequired);
  field.isPacked =
      field.isRepeated && field.isScalar() &&
      proto.child(number::kOptions).getInteger(number::kPacked, features.packs ? 1 : 0) != 0;
  // Both fields of a map entry are always written, even with default values.
  field.hasPresence =
      !field.isRepeated && (features.presence != Features::Presence::kImplicit || isInOneof ||
                            field.message != nullptr || field.isExtension || owner.isMapEntry);
  if (field.hasPresence) field.declaredDefault = proto.text(number::kDefault);
}

Codec selectCodec(const MessageType& owner, const Field& field) {
  using enum Codec;
  switch (field.kind) {
    case Kind::kString:
      return field.isRepeated ? kStringList : kString;
    case Kind::kBytes:
      return field.isRepeated ? kBytesList : kBytes;
    case Kind::kMessage:
      if (owner.isMessageSet) return kOther;
      if (field.isMap) return kMap;
      return field.isRepeated ? kMessageList : kMessage;
    case Kind::kSint32:
    case Kind::kSint64:
      return kOther;
    default:
      if (field.wireType != WireType::kVarint) return field.isPacked ? kPackedFixed : kOther;
      if (field.enumeration != nullptr && field.enumeration->isClosed) return kOther;
      if (field.kind == Kind::kBool) return field.isRepeated ? kOther : kBool;
      if (field.isRepeated) return field.isPacked ? kPackedInteger : kOther;
      return kInteger;
  }
}

class FieldBuilder {
 public:
  FieldBuilder(Context& context, Arena& arena, const Schema& schema)
      : context_(context), arena_(arena), schema_(schema) {}

  bool build(const UnresolvedMessageType& unresolved) {
    MessageType& type = *unresolved.type;
    const std::vector<Descriptor> oneofProtos =
        unresolved.proto.children(descriptor::message::kOneof);
    const std::span<Oneof> oneofs = arena_.makeArray<Oneof>(oneofProtos.size());
    for (size_t i = 0; i < oneofs.size(); ++i) {
      oneofs[i].name = oneofProtos[i].text(descriptor::kName);
      TRY(isIdentifier(oneofs[i].name) || fail(type.fullName, "has an invalid oneof name"));
    }
    const std::span<Field> fields = arena_.makeArray<Field>(unresolved.fieldCount);
    const Declaration* declaration = unresolved.fields;
    for (Field& field : fields) {
      TRY(buildField(*std::exchange(declaration, declaration->next), type, oneofs, field));
    }
    sortBy<[](const Field& a, const Field& b) { return a.number <=> b.number; }>(fields);
    type.fields = fields;
    TRY(indexFields(type, fields));
    listMembers(oneofs, fields);
    type.wellKnown = recognizeWellKnown(type);
    type.isAny = type.wellKnown == WellKnown::kAny;
    return !type.isMapEntry || checkMapEntry(type);
  }

 private:
  bool fail(std::string_view name, std::string_view reason) {
    return failInvalidSchema(context_, name, reason);
  }

  bool buildField(const Declaration& declaration, const MessageType& owner,
                  std::span<const Oneof> oneofs, Field& field) {
    namespace number = descriptor::field;

    const Descriptor& proto = declaration.proto;
    const Descriptor options = proto.child(number::kOptions);
    const Features features =
        declaration.scope.features.applyOverrides(options.child(number::kFeatures));
    field.name = proto.text(descriptor::kName);
    const std::string fullName = qualifyName(declaration.scope.name, field.name);

    const uint64_t fieldNumber = proto.getInteger(number::kNumber);
    const uint64_t kind = proto.getInteger(number::kType);
    if (!isIdentifier(field.name) || fieldNumber == 0 || kind == 0 || kind > kKindTraits.size() ||
        fieldNumber > (owner.isMessageSet ? INT32_MAX : kMaxFieldNumber)) {
      return fail(fullName, "has an invalid name, number or type");
    }
    field.number = fieldNumber;
    field.kind = static_cast<Kind>(kind);
    TRY(resolveType(declaration.getReference(number::kTypeName), fullName, field));
    if (field.kind == Kind::kMessage && features.delimitsMessages && !field.message->isMapEntry &&
        !owner.isMapEntry) {
      field.kind = Kind::kGroup;
    }
    const KindTraits& traits = getTraits(field.kind);
    field.wireType = traits.wireType;
    field.width = traits.width;
    field.isSignedInteger = traits.isSignedInteger;

    setLabel(proto, features, owner, field);
    field.tag = makeTag(field.number, field.isPacked ? WireType::kLength : field.wireType);
    field.codec = selectCodec(owner, field);
    if (proto.has(number::kOneofIndex) && proto.getInteger(number::kProto3Optional) == 0) {
      const uint64_t index = proto.getInteger(number::kOneofIndex);
      if (index >= oneofs.size() || field.isRepeated)
        return fail(fullName, "is not a valid oneof member");
      field.oneof = &oneofs[index];
    }
    if (owner.isMessageSet && (field.kind != Kind::kMessage || field.isRepeated)) {
      return fail(fullName, "is in a MessageSet, but is not a singular message");
    }
    if (field.message != nullptr && field.message->isMapEntry && !field.isMap) {
      return fail(fullName, "has a map entry type, but is not a map");
    }
    setFieldNames(declaration, owner, fullName, field);
    field.hasPlainJsonName = isIdentifier(field.jsonName);
    return getUtf16Length(field.jsonName) || fail(fullName, "has a JSON name that is not UTF-8");
  }

  bool resolveType(std::string_view typeName, std::string_view referrer, Field& field) {
    if (field.kind == Kind::kEnum) {
      field.enumeration = schema_.enumeration(typeName);
      return field.enumeration != nullptr || failIncompleteSchema(context_, referrer, typeName);
    }
    if (field.kind != Kind::kMessage && field.kind != Kind::kGroup) return true;
    field.message = schema_.message(typeName);
    return field.message != nullptr || failIncompleteSchema(context_, referrer, typeName);
  }

  void setFieldNames(const Declaration& declaration, const MessageType& owner,
                     std::string_view fullName, Field& field) {
    const std::string_view scope = declaration.scope.name;
    if (field.isExtension) {
      field.name = field.textName = field.jsonName = arena_.copy(concat({"[", fullName, "]"}));
      // A MessageSet extension that is declared in its own message type uses that type's name.
      if (owner.isMessageSet && field.message->fullName == scope) {
        field.textName = arena_.copy(concat({"[", scope, "]"}));
      }
      return;
    }
    const bool isGroup = field.kind == Kind::kGroup && isGroupLike(field, scope);
    field.textName = isGroup ? getShortName(field.message->fullName) : field.name;
    field.jsonName = declaration.proto.has(descriptor::field::kJsonName)
                         ? declaration.proto.text(descriptor::field::kJsonName)
                         : arena_.copy(getDefaultJsonName(field.name));
  }

  bool indexFields(MessageType& type, std::span<Field> fields) {
    type.unknownSlotIndex = MessageType::getHeaderSize(fields.size());
    for (uint32_t i = 0; i < fields.size(); ++i) {
      Field& field = fields[i];
      field.index = i;
      const bool sharesSlot = i > 0 && field.oneof != nullptr && field.oneof == fields[i - 1].oneof;
      field.slotIndex = sharesSlot ? type.unknownSlotIndex - 1 : type.unknownSlotIndex++;
      if ((i > 0 && fields[i - 1].number == field.number) ||
          !type.byName.insert(arena_, field.name, field)) {
        return fail(type.fullName, "has a duplicate field name or number");
      }
      type.byName.insert(arena_, field.textName, field);
      if (field.number < type.byLowNumber.size()) type.byLowNumber[field.number] = &field;
      if (field.jsonName == field.name) type.byJsonName.insert(arena_, field.name, field);
    }
    return indexJsonNames(type, fields);
  }

  // proto2 allows foo_bar and fooBar to share a JSON name. One of them then falls back to its field
  // name, since its JSON would otherwise parse as the other field.
  bool indexJsonNames(MessageType& type, std::span<Field> fields) {
    for (Field& field : fields) {
      if (!type.byJsonName.insert(arena_, field.jsonName, field)) field.jsonName = field.name;
    }
    for (const Field& field : fields) {
      type.byJsonName.insert(arena_, field.name, field);
      TRY(type.byJsonName.get(field.jsonName) == &field ||
          fail(type.fullName, "has a duplicate JSON name"));
    }
    return true;
  }

  void listMembers(std::span<Oneof> oneofs, std::span<const Field> fields) {
    const std::span<size_t> counts = context_.arena.makeArray<size_t>(oneofs.size());
    for (const Field& field : fields) {
      if (field.oneof != nullptr) ++counts[field.oneof - oneofs.data()];
    }
    for (const Field& field : fields) {
      if (field.oneof == nullptr) continue;
      const size_t oneofIndex = field.oneof - oneofs.data();
      std::span<const Field*>& members = oneofs[oneofIndex].members;
      if (members.empty()) members = arena_.makeArray<const Field*>(counts[oneofIndex]);
      members[members.size() - counts[oneofIndex]--] = &field;
    }
  }

  // Other code accesses the key and value fields of a map entry unchecked.
  bool checkMapEntry(const MessageType& type) {
    const std::span<const Field> fields = type.fields;
    const bool isPair =
        fields.size() == 2 && fields[1].number == 2 &&
        std::ranges::none_of(fields, [](const Field& field) {
          return field.isRepeated || field.oneof != nullptr || field.kind == Kind::kGroup;
        });
    const auto isKey = [](const Field& field) {
      return field.kind == Kind::kString ||
             (field.isScalar() && field.kind > Kind::kFloat && field.kind != Kind::kEnum);
    };
    return (isPair && isKey(fields[0])) || fail(type.fullName, "is not a valid map entry");
  }

  Context& context_;
  Arena& arena_;
  const Schema& schema_;
};

}  // namespace

bool buildFields(Context& context, Arena& arena, const UnresolvedMessageType& unresolved) {
  return FieldBuilder(context, arena, *unresolved.type->schema).build(unresolved);
}

}  // namespace tensorproto
