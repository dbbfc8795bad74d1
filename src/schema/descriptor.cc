#include "schema/descriptor.h"

namespace tensorproto {

bool Descriptor::readNextField(WireField& field) const {
  const uint32_t position = field.number == 0 ? range_.position : field.end;
  if (source_->isCorrupt || position == range_.end()) return false;
  Reader& reader = source_->reader;
  source_->isCorrupt =
      !reader.read(position, range_.end(), field) || !reader.skipGroup(field, range_.end(), 0);
  return !source_->isCorrupt;
}

WireField Descriptor::findLastField(uint32_t number) const {
  if (range_.size == 0) return {};
  auto& index = source_->lastByNumber;
  const bool isIndexed =
      source_->indexed.position == range_.position && source_->indexed.size == range_.size;
  if (isIndexed && number < index.size()) return index[number];
  source_->indexed = range_;
  index = {};
  WireField found;
  for (WireField field; readNextField(field);) {
    if (field.number < index.size()) index[field.number] = field;
    if (field.number == number) found = field;
  }
  return found;
}

uint64_t Descriptor::getInteger(uint32_t number, uint64_t defaultValue) const {
  const WireField field = findLastField(number);
  return field.number != 0 && field.type == WireType::kVarint ? field.value : defaultValue;
}

Descriptor Descriptor::child(uint32_t number) const {
  const WireField field = findLastField(number);
  return {*source_, field.type == WireType::kLength ? field.payload() : Range{}};
}

std::vector<Descriptor> Descriptor::children(uint32_t number) const {
  std::vector<Descriptor> found;
  for (WireField field; readNextField(field);) {
    if (field.number == number && field.type == WireType::kLength) {
      found.emplace_back(*source_, field.payload());
    }
  }
  return found;
}

}  // namespace tensorproto
