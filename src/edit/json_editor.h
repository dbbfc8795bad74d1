#pragma once

#include <span>
#include <string>

#include "edit/message_editor.h"
#include "edit/splices.h"
#include "syntax/source.h"

namespace tensorproto::edit {

// Adds the splices that make the valid JSON `source` agree with its message, after editMessage()
// has applied `operation` to `visits`. Unknown members and the layout are kept.
bool editJson(Context& context, Source& source, std::span<const Visit> visits, Operation operation,
              Splicer& splicer);

// Prints the JSON of the value that `holder`, a result of createHolder(), has for `step`.
bool printJsonValue(Context& context, const Step& step, MessageRef holder, uint32_t indent,
                    bool usesProtoNames, std::string& json);

}  // namespace tensorproto::edit
