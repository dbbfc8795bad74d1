#include "schema/types.h"

#include <algorithm>

namespace tensorproto {

const EnumValue* EnumType::findByNumber(int32_t number) const {
  const auto index = static_cast<size_t>(number);
  if (index < sorted.size() && sorted[index]->number == number) return sorted[index];
  const auto found = std::ranges::lower_bound(sorted, number, {}, &EnumValue::number);
  return found != sorted.end() && (*found)->number == number ? *found : nullptr;
}

const Field* MessageType::searchByNumber(uint32_t number) const {
  const auto found = std::ranges::lower_bound(fields, number, {}, &Field::number);
  return found != fields.end() && found->number == number ? &*found : nullptr;
}

}  // namespace tensorproto
