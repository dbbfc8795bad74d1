#include "support/reference.h"

#include <absl/log/globals.h>
#include <absl/strings/escaping.h>
#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/duration.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/field_mask.pb.h>
#include <google/protobuf/io/strtod.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/json/json.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/timestamp.pb.h>

#include <fstream>
#include <map>
#include <stdexcept>

#include "support/message_generator.h"

namespace tensorproto::test::reference {
namespace {

namespace pb = google::protobuf;

void require(bool isDone, const std::string& step) {
  if (!isDone) throw std::runtime_error("libprotobuf cannot " + step);
}

struct Types {
  Types() {
    // libprotobuf logs each input that it rejects.
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
    pb::FileDescriptorSet set;
    std::ifstream builtin(TENSORPROTO_BUILTIN_DESCRIPTORS, std::ios::binary);
    require(builtin && set.ParseFromIstream(&builtin), "read the built-in descriptors");
    for (const auto& file : set.file()) {
      const pb::FileDescriptor& built = build(file);
      for (int i = 0; i < built.message_type_count(); ++i) listBuiltin(*built.message_type(i));
    }
    for (const pb::Descriptor* type :
         {pb::Duration::descriptor(), pb::FieldMask::descriptor(), pb::Timestamp::descriptor()}) {
      type->file()->CopyTo(set.add_file());
      build(*set.file().rbegin());
    }
    for (const char* name : {"proto2.proto", "proto3.proto", "editions.proto", "kitchen.proto"}) {
      compile(name).CopyTo(set.add_file());
    }
    descriptorSet = set.SerializeAsString();
  }

  const pb::FileDescriptor& build(const pb::FileDescriptorProto& file) {
    const pb::FileDescriptor* built = pool.BuildFile(file);
    require(built != nullptr, "build " + file.name());
    return *built;
  }

  const pb::FileDescriptor& compile(const std::string& name) {
    std::ifstream source(TENSORPROTO_TEST_SCHEMAS "/" + name);
    pb::io::IstreamInputStream stream(&source);
    pb::io::Tokenizer tokenizer(&stream, nullptr);
    pb::FileDescriptorProto file;
    require(source.is_open() && pb::compiler::Parser().Parse(&tokenizer, &file), "parse " + name);
    file.set_name(name);
    return build(file);
  }

  void listBuiltin(const pb::Descriptor& type) {
    if (!type.options().map_entry()) builtinNames.emplace_back(type.full_name());
    for (int i = 0; i < type.nested_type_count(); ++i) listBuiltin(*type.nested_type(i));
  }

  pb::DescriptorPool pool;
  pb::DynamicMessageFactory factory{&pool};
  std::string descriptorSet;
  std::vector<std::string> builtinNames;
};

Types& getTypes() {
  static Types types;
  return types;
}

std::unique_ptr<pb::Message> create(std::string_view name) {
  const pb::Descriptor* type = getTypes().pool.FindMessageTypeByName(name);
  if (type == nullptr) return nullptr;
  return std::unique_ptr<pb::Message>(getTypes().factory.GetPrototype(type)->New());
}

// A DynamicMessage parses a map as a list. This normalizes it to what a generated class would hold:
// the last entry for each key, with a value and without unknown fields.
void normalizeMap(pb::Message& message, const pb::FieldDescriptor* map) {
  const pb::Reflection& reflection = *message.GetReflection();
  std::map<std::string, std::unique_ptr<pb::Message>> entries;
  while (reflection.FieldSize(message, map) > 0) {
    std::unique_ptr<pb::Message> entry(reflection.ReleaseLast(&message, map));
    entry->GetReflection()->MutableUnknownFields(entry.get())->Clear();
    const pb::FieldDescriptor* value = map->message_type()->map_value();
    if (value->message_type() != nullptr)
      entry->GetReflection()->MutableMessage(entry.get(), value);
    std::string key;
    pb::TextFormat::PrintFieldValueToString(*entry, map->message_type()->map_key(), -1, &key);
    entries.try_emplace(key, std::move(entry));
  }
  for (auto& [key, entry] : entries) reflection.AddAllocatedMessage(&message, map, entry.release());
}

void normalizeMaps(pb::Message& message) {
  const pb::Reflection& reflection = *message.GetReflection();
  std::vector<const pb::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const pb::FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      normalizeMaps(*reflection.MutableMessage(&message, field));
      continue;
    }
    if (field->is_map()) normalizeMap(message, field);
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      normalizeMaps(*reflection.MutableRepeatedMessage(&message, field, i));
    }
  }
}

std::optional<std::string> serialize(pb::Message& message) {
  normalizeMaps(message);
  if (!message.IsInitialized()) return std::nullopt;
  std::string bytes;
  {
    pb::io::StringOutputStream stream(&bytes);
    pb::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    require(message.SerializeToCodedStream(&coded), "serialize");
  }
  return bytes;
}

}  // namespace

const std::string& getDescriptorSet() { return getTypes().descriptorSet; }

std::vector<std::string> listBuiltinTypes() { return getTypes().builtinNames; }

std::optional<std::string> reencode(const std::string& type, std::string_view bytes) {
  const auto message = create(type);
  return message->ParsePartialFromString(bytes) ? serialize(*message) : std::nullopt;
}

std::optional<std::string> textToBinary(const std::string& type, std::string_view text) {
  const auto message = create(type);
  pb::TextFormat::Parser parser;
  return parser.ParseFromString(text, message.get()) ? serialize(*message) : std::nullopt;
}

std::optional<std::string> jsonToBinary(const std::string& type, std::string_view json) {
  const auto message = create(type);
  return pb::json::JsonStringToMessage(json, message.get()).ok() ? serialize(*message)
                                                                 : std::nullopt;
}

std::string binaryToText(const std::string& type, std::string_view bytes) {
  const auto message = create(type);
  require(message->ParsePartialFromString(bytes), "parse a " + type);
  normalizeMaps(*message);
  pb::TextFormat::Printer printer;
  printer.SetExpandAny(true);
  std::string text;
  require(printer.PrintToString(*message, &text), "print a " + type);
  return text;
}

std::string printFloat(float value) { return pb::io::SimpleFtoa(value); }

std::string printDouble(double value) { return pb::io::SimpleDtoa(value); }

std::string escape(std::string_view bytes) { return absl::CEscape(bytes); }

bool isUtf8(std::string_view bytes) {
  constexpr int kOneString = 14;
  return reencode("test3.Everything", Wire().bytes(kOneString, bytes)).has_value();
}

std::string createRandomMessage(const std::string& type, Random& random, GeneratorOptions options) {
  return MessageGenerator(random, options)
      .generateMessage(*getTypes().pool.FindMessageTypeByName(type))
      .str();
}

}  // namespace tensorproto::test::reference
