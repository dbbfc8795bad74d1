#include "base/error.h"

#include <array>
#include <utility>

namespace tensorproto {

#define NAME(enumerator, name) name,

std::string_view getName(ErrorCode code) {
  static constexpr std::array kNames = {TENSORPROTO_ERROR_CODES(NAME)};
  return kNames[std::to_underlying(code)];
}

std::string_view getName(ErrorHint hint) {
  static constexpr std::array kNames = {TENSORPROTO_ERROR_HINTS(NAME)};
  return kNames[std::to_underlying(hint)];
}

}  // namespace tensorproto
