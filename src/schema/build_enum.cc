#include "schema/build_enum.h"

#include <algorithm>
#include <vector>

#include "base/sort.h"
#include "schema/names.h"

namespace tensorproto {

bool buildEnum(Context& context, Arena& arena, const Descriptor& proto, const Features& features,
               EnumType& type) {
  namespace number = descriptor::enumeration;
  type.isNull = type.fullName == "google.protobuf.NullValue";
  type.isClosed =
      features.applyOverrides(proto.child(number::kOptions).child(number::kFeatures)).closesEnums;
  const std::vector<Descriptor> protos = proto.children(number::kValue);
  if (protos.empty()) return failInvalidSchema(context, type.fullName, "has no values");
  const std::span<EnumValue> values = arena.makeArray<EnumValue>(protos.size());
  type.values = values;
  type.sorted = arena.makeArray<const EnumValue*>(protos.size());
  for (size_t i = 0; i < protos.size(); ++i) {
    values[i] = {.name = protos[i].text(descriptor::kName),
                 .number = static_cast<int32_t>(protos[i].getInteger(number::kValueNumber))};
    if (!isIdentifier(values[i].name) || !type.byName.insert(arena, values[i].name, values[i])) {
      return failInvalidSchema(context, type.fullName, "has an invalid or duplicate value name");
    }
    type.sorted[i] = &values[i];
  }
  sortBy<[](const EnumValue* a, const EnumValue* b) {
    return a->number != b->number ? a->number <=> b->number : a <=> b;
  }>(type.sorted);
  const auto aliases = std::ranges::unique(type.sorted, {}, &EnumValue::number);
  type.sorted = type.sorted.first(type.sorted.size() - aliases.size());
  return true;
}

}  // namespace tensorproto
