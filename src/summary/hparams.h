#pragma once

#include <cstdint>
#include <vector>

#include "wire/reader.h"

namespace tensorproto::summary {

// One hyperparameter. Its ranges are those of the Reader.
struct Hparam {
  enum class Type : uint32_t { kUnsupported, kNumber, kString, kBool };

  // The value of a number, or 0 or 1 for a bool.
  double number = 0;
  Range name;
  Range text;
  Type type = Type::kUnsupported;
};

// Appends the hyperparameters of the HParamsPluginData in `pluginData`, if it starts a session.
bool appendHparams(Reader& reader, Range pluginData, std::vector<Hparam>& hparams);

}  // namespace tensorproto::summary
