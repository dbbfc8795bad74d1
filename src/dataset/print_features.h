#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "dataset/column_view.h"
#include "message/message.h"

namespace tensorproto::dataset {

// Prints a resident Example as JSON of the form {"name":[values]}, with the names sorted, or a
// SequenceExample as {"context":{…},"featureLists":{"name":[[values]]}}. It fails at unknown
// fields.
bool printFeatures(Context& context, MessageRef example, Buffer& out);

// Prints one row in the same form, with the names in the order of `columns`, and a line feed.
void printFeatureLine(std::span<const ColumnView> columns, uint32_t row, Buffer& out);

}  // namespace tensorproto::dataset
