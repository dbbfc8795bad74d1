#include "fuzz/support/reference_tables.h"

#include <absl/log/globals.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

namespace tensorproto::test::reference {
namespace {

namespace pb = google::protobuf;

std::string describeNames(const pb::FieldDescriptor& field) {
  if (field.is_extension()) {
    return absl::StrCat("[", field.full_name(), "] [", field.PrintableNameForExtension(), "]");
  }
  const bool isGroupLike = pb::internal::cpp::IsGroupLike(field);
  return absl::StrCat(field.name(), " ", isGroupLike ? field.message_type()->name() : field.name());
}

bool hasUniqueJsonName(const pb::FieldDescriptor& field) {
  const pb::Descriptor& owner = *field.containing_type();
  int users = 0;
  for (int i = 0; i < owner.field_count(); ++i) {
    if (owner.field(i)->json_name() == field.json_name()) ++users;
  }
  return !field.is_extension() && users == 1;
}

// libprotobuf's loader accepts a name that starts with a digit, although protoc's parser does not.
void checkName(std::string_view fullName, Tables& tables) {
  for (const std::string_view part : absl::StrSplit(fullName, '.')) {
    if (part.empty() || absl::ascii_isdigit(part[0])) tables.hasInvalidName = true;
  }
}

void checkEnumNames(const pb::EnumDescriptor& type, Tables& tables) {
  checkName(type.full_name(), tables);
  for (int i = 0; i < type.value_count(); ++i) checkName(type.value(i)->name(), tables);
}

void addField(const pb::FieldDescriptor& field, Tables& tables) {
  checkName(field.name(), tables);
  const pb::Descriptor& owner = *field.containing_type();
  std::string line =
      absl::StrCat(field.number(), " ", describeNames(field), " ", field.type(), " ");
  // Both libraries write both fields of a map entry, which the core models as field presence.
  const bool hasPresence = field.has_presence() || owner.options().map_entry();
  for (const bool flag :
       {field.is_repeated(), field.is_packed(), field.is_map(), hasPresence, field.is_required()}) {
    line += flag ? '1' : '0';
  }
  if (const auto* oneof = field.real_containing_oneof())
    absl::StrAppend(&line, " in ", oneof->name());
  if (const auto* type = field.message_type()) absl::StrAppend(&line, " ", type->full_name());
  if (const auto* type = field.enum_type()) {
    absl::StrAppend(&line, " ", type->full_name(), type->is_closed() ? " closed" : " open");
    for (int i = 0; i < type->value_count(); ++i) {
      absl::StrAppend(&line, " ", type->value(i)->name(), "=", type->value(i)->number());
    }
  }
  if (hasUniqueJsonName(field)) absl::StrAppend(&line, " as ", field.json_name());
  tables.fieldsByType[std::string(owner.full_name())][field.number()] = line;
}

void addType(const pb::Descriptor& type, Tables& tables) {
  checkName(type.full_name(), tables);
  for (int i = 0; i < type.oneof_decl_count(); ++i) checkName(type.oneof_decl(i)->name(), tables);
  for (int i = 0; i < type.enum_type_count(); ++i) checkEnumNames(*type.enum_type(i), tables);
  tables.fieldsByType.try_emplace(std::string(type.full_name()));
  for (int i = 0; i < type.field_count(); ++i) addField(*type.field(i), tables);
  for (int i = 0; i < type.extension_count(); ++i) addField(*type.extension(i), tables);
  for (int i = 0; i < type.nested_type_count(); ++i) addType(*type.nested_type(i), tables);
}

}  // namespace

std::optional<Tables> loadTables(std::string_view descriptorSet) {
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  pb::FileDescriptorSet set;
  if (!set.ParseFromString(descriptorSet)) return std::nullopt;
  pb::DescriptorPool pool;
  pb::FileDescriptorSet rewritten;
  Tables tables;
  for (const pb::FileDescriptorProto& proto : set.file()) {
    const pb::FileDescriptor* file = pool.BuildFile(proto);
    if (file == nullptr) return std::nullopt;
    for (int i = 0; i < file->message_type_count(); ++i) addType(*file->message_type(i), tables);
    for (int i = 0; i < file->extension_count(); ++i) addField(*file->extension(i), tables);
    if (!file->package().empty()) checkName(file->package(), tables);
    for (int i = 0; i < file->enum_type_count(); ++i) checkEnumNames(*file->enum_type(i), tables);
    pb::FileDescriptorProto* copy = rewritten.add_file();
    file->CopyTo(copy);
    file->CopyJsonNameTo(copy);
  }
  set.DiscardUnknownFields();
  tables.isCanonical = set.SerializeAsString() == descriptorSet;
  rewritten.DiscardUnknownFields();
  tables.normalizedSet = rewritten.SerializeAsString();
  return tables;
}

}  // namespace tensorproto::test::reference
