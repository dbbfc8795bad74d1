#pragma once

#include <google/protobuf/descriptor.h>

#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "support/reference.h"
#include "support/wire.h"

namespace tensorproto::test::reference {

// Implements createRandomMessage with libprotobuf's descriptors.
class MessageGenerator {
 public:
  using Descriptor = google::protobuf::Descriptor;
  using Field = google::protobuf::FieldDescriptor;

  MessageGenerator(Random& random, GeneratorOptions options) : random_(random), options_(options) {}

  Wire generateMessage(const Descriptor& type, int depth = 0) {
    if (type.well_known_type() == Descriptor::WELLKNOWNTYPE_ANY) return generateAny(type, depth);
    Wire out;
    std::vector<const Field*> fields;
    type.file()->pool()->FindAllExtensions(&type, &fields);
    for (int i = 0; i < type.field_count(); ++i) {
      fields.push_back(type.field(i));
      if (type.field(i)->is_required()) out.varint(type.field(i)->number(), 1);
    }
    const bool isEntry = type.options().map_entry();
    if (isEntry && (!random_.oneIn(8) || type.map_value()->message_type() != nullptr)) {
      addField(out, *type.map_value(), depth);
    }
    size_t count = depth == 0 ? SIZE_MAX : random_.below(depth < 6 ? 5 : 1);
    while (count-- > 0 && options_.fields-- > 0) {
      if (options_.hasUnknown && random_.oneIn(12)) {
        addUnknown(out, 400 + random_.below(500));
      } else if (!fields.empty()) {
        addField(out, *fields[random_.below(fields.size())], depth);
      }
    }
    return out;
  }

 private:
  Wire generateAny(const Descriptor& type, int depth) {
    const std::string name = "test3.Everything";
    const Descriptor& content = *type.file()->pool()->FindMessageTypeByName(name);
    const bool hadUnknown = std::exchange(options_.hasUnknown, false);
    Wire out;
    out.bytes(1, "type.googleapis.com/" + name);
    out.bytes(2, reencode(name, generateMessage(content, depth + 1)).value());
    options_.hasUnknown = hadUnknown;
    return out;
  }

  void addField(Wire& out, const Field& field, int depth) {
    const int number = field.number();
    if (field.type() == Field::TYPE_GROUP) {
      out.group(number, generateMessage(*field.message_type(), depth + 1));
    } else if (field.type() == Field::TYPE_MESSAGE) {
      out.bytes(number, generateMessage(*field.message_type(), depth + 1));
    } else if (field.type() == Field::TYPE_STRING) {
      out.bytes(number, random_.utf8(generateLength()));
    } else if (field.type() == Field::TYPE_BYTES) {
      out.bytes(number, random_.bytes(generateLength()));
    } else if (field.is_packable() && !random_.oneIn(3)) {
      Wire run;
      for (size_t count = generateLength(); count-- > 0;) addScalar(run, field);
      out.bytes(number, run);
    } else {
      const size_t size = getFixedSize(field);
      addScalar(out.tag(number, size == 0 ? 0 : (size == 8 ? 1 : 5)), field);
    }
  }

  void addScalar(Wire& out, const Field& field) {
    const uint64_t value = generateScalar(field);
    if (const size_t size = getFixedSize(field)) {
      out.rawFixed(value, size);
    } else {
      out.rawVarint(value, random_.oneIn(16) ? random_.below(11) : 1);
    }
  }

  uint64_t generateScalar(const Field& field) {
    if (const auto* type = field.enum_type()) {
      const bool mayBeUnnamed = !field.is_required() && (options_.hasUnknown || !type->is_closed());
      if (mayBeUnnamed && random_.oneIn(4)) return random_.below(2000) - 1000;
      return type->value(random_.below(type->value_count()))->number();
    }
    if (random_.oneIn(4)) return random_.below(3);
    if (field.cpp_type() == Field::CPPTYPE_FLOAT || field.cpp_type() == Field::CPPTYPE_DOUBLE) {
      if (random_.oneIn(2)) return random_.bits();
      const double value = random_.pick({-0.0, 0.1, 1e6, -2.5e-5, 1e15, HUGE_VAL, -HUGE_VAL});
      return getFixedSize(field) == 8 ? std::bit_cast<uint64_t>(value)
                                      : std::bit_cast<uint32_t>(static_cast<float>(value));
    }
    return random_.oneIn(4) ? ~random_.generateVariableWidth() : random_.generateVariableWidth();
  }

  void addUnknown(Wire& out, size_t number) {
    const size_t form = random_.below(6);
    Wire inner;
    if (form >= 4 && !random_.oneIn(4)) addUnknown(inner, 1 + random_.below(20));
    if (form == 0) out.varint(number, random_.generateVariableWidth());
    if (form == 1) out.fixed32(number, random_.bits());
    if (form == 2) out.fixed64(number, random_.bits());
    if (form == 3) out.bytes(number, random_.bytes(generateLength()));
    if (form == 4) out.bytes(number, inner);
    if (form == 5) out.group(number, inner);
  }

  static size_t getFixedSize(const Field& field) {
    switch (field.type()) {
      case Field::TYPE_FLOAT:
      case Field::TYPE_FIXED32:
      case Field::TYPE_SFIXED32:
        return 4;
      case Field::TYPE_DOUBLE:
      case Field::TYPE_FIXED64:
      case Field::TYPE_SFIXED64:
        return 8;
      default:
        return 0;
    }
  }

  size_t generateLength() {
    return random_.below(random_.oneIn(2) ? 3 : options_.maxRunLength + 1);
  }

  Random& random_;
  GeneratorOptions options_;
};

}  // namespace tensorproto::test::reference
