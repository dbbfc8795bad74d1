#pragma once

#include "api/field_path.h"

namespace tensorproto::api {

// Converts `source` to a value of `field`, with type and range checks. The result may refer to the
// memory of `source` or of `context`.
bool convertFieldValue(Context& context, const Field& field, const FieldValue& source,
                       Value& result);

}  // namespace tensorproto::api
