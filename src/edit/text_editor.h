#pragma once

#include <span>

#include "edit/edit_value.h"
#include "edit/splices.h"
#include "edit/text_cursor.h"

namespace tensorproto::edit {

// Returns the match of the path's last segment. For a map key, that is the entry's match.
const Match& getTargetMatch(std::span<const Match> matches);

// Adds the splices that apply `edit` to the value at the end of `matches`.
bool editText(Context& context, Source& source, const FoldTable& folds,
              std::span<const Match> matches, const Edit& edit, Splicer& splicer);

}  // namespace tensorproto::edit
