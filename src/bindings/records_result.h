#pragma once

#include <cstdint>

#include "base/slice.h"

namespace tensorproto::bindings {

// A RecordBatch and the reader's position, in the form that js/src/records/batch.ts reads.
struct RecordBatchResult {
  // The first member, so that the address of the result is also that of its messages.
  Slice messages;
  const Range* records;
  uint32_t recordCount;
  uint32_t consumedSize;
  uint32_t status;
  double requiredSize;
  double recordIndex;
  double corruptOffset;
};

}  // namespace tensorproto::bindings
