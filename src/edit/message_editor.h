#pragma once

#include <optional>
#include <vector>

#include "edit/edit_value.h"

// Reads and edits a resident message in the flat form by path.
namespace tensorproto::edit {

// What a message has for one step.
struct Visit {
  Step step;
  // Where the message is absent, this is an empty one that its parent does not have.
  MessageRef owner = {};
  // The index of the selected element or map entry. For an absent one, the size of the list.
  uint32_t index = 0;
  // The singular value, element, map value or Any content, if it is present.
  std::optional<Value> value = {};
};

// Appends a visit for each step, without modifying `root`.
bool followPath(Context& context, MessageRef root, Segments path, Operation operation,
                std::vector<Visit>& visits);

// Applies `edit` at the end of `visits`, and updates their indexes. After a failure, the message
// must be discarded.
bool editMessage(Context& context, std::span<Visit> visits, const Edit& edit);

// Whether the path of `visits` selects anything that would be serialized.
bool isPresent(std::span<const Visit> visits);

// Returns a message of the owner's type that has only what `visit` selects.
MessageRef createHolder(Context& context, const Visit& visit);

}  // namespace tensorproto::edit
