#pragma once

#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "base/context.h"
#include "syntax/source.h"

namespace tensorproto::detect {

// One field, as offsets in the printed text. Its value starts 2 bytes after `nameEnd`.
struct FieldTreeNode {
  uint32_t depth;
  uint32_t nameStart;
  uint32_t nameEnd;
  // This is 0 for a message. Its fields are the nodes that follow it at `depth + 1`.
  uint32_t valueEnd;
};

// Parses text format without a schema. Prints it to `text` as ASCII, one field on each line, and
// appends the fields to `nodes` in preorder.
bool parseFieldTree(Context& context, Source& source, Buffer& text,
                    std::vector<FieldTreeNode>& nodes);

// Appends the nodes of `text`, which printUnknown wrote and which is padded. Returns false, without
// recording an error, if messages nest deeper than `maxDepth`.
bool indexPrintedFields(std::string_view text, uint32_t maxDepth,
                        std::vector<FieldTreeNode>& nodes);

}  // namespace tensorproto::detect
