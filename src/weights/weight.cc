#include "weights/weight.h"

#include <algorithm>

#include "base/utf8.h"

namespace tensorproto::weights {

bool readShapeList(Context& context, JsonValueReader& reader, std::span<const int64_t>& shape) {
  std::vector<int64_t> sizes;
  TRY(reader.readList("shape", [&] {
    uint64_t size = 0;
    TRY(reader.readSize("shape", size));
    sizes.push_back(static_cast<int64_t>(size));
    return true;
  }));
  const std::span copy = context.arena.makeArray<int64_t>(sizes.size());
  std::ranges::copy(sizes, copy.begin());
  shape = copy;
  return true;
}

bool addWeightName(Context& context, const Weight& weight) {
  constexpr size_t kMaxNameLength = 300;
  std::string& reason = context.error.reason;
  reason = concat({"tensor \"", sanitizeText(weight.name, kMaxNameLength), "\": ", reason});
  return false;
}

}  // namespace tensorproto::weights
