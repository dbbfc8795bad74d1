#include "diff/name_index.h"

#include <algorithm>

namespace tensorproto::diff {
namespace {

const Field* findSingular(const MessageType& type, std::string_view name, Kind kind) {
  const auto field = std::ranges::find(type.fields, name, &Field::name);
  return field != type.fields.end() && field->kind == kind && !field->isRepeated ? &*field
                                                                                 : nullptr;
}

}  // namespace

std::optional<NameIndex> NameIndex::create(MessageRef owner, const Field& list) {
  if (list.message == nullptr) return std::nullopt;
  const Field* name = findSingular(*list.message, "name", Kind::kString);
  // A FunctionDef has its name in its signature.
  const Field* signature =
      name == nullptr ? findSingular(*list.message, "signature", Kind::kMessage) : nullptr;
  if (signature != nullptr) name = findSingular(*signature->message, "name", Kind::kString);
  if (name == nullptr) return std::nullopt;

  NameIndex result;
  const List elements = owner.list(list);
  for (uint32_t i = 0; i < elements.size(); ++i) {
    const MessageRef element(*list.message, elements[i].slots);
    if (signature != nullptr && !element.has(*signature)) return std::nullopt;
    result.names_.push_back(
        (signature != nullptr ? element.child(*signature) : element).slice(*name).text());
    if (result.names_.back().empty()) return std::nullopt;
    result.sorted_.push_back(i);
  }
  const auto getName = [&result](uint32_t index) { return result[index]; };
  std::ranges::sort(result.sorted_, {}, getName);
  if (std::ranges::adjacent_find(result.sorted_, {}, getName) != result.sorted_.end()) {
    return std::nullopt;
  }
  return result;
}

std::optional<uint32_t> NameIndex::find(std::string_view name) const {
  const auto found =
      std::ranges::lower_bound(sorted_, name, {}, [this](uint32_t index) { return names_[index]; });
  return found != sorted_.end() && names_[*found] == name ? std::optional(*found) : std::nullopt;
}

}  // namespace tensorproto::diff
