#include "base/concat.h"

#include <array>

#include "base/numbers.h"

namespace tensorproto {

void Fragment::appendTo(std::string& out) const {
  if (literal_ == &kSigned || literal_ == &kUnsigned) {
    std::array<char, kMaxNumberText> digits{};
    out += std::string_view(digits.data(), printInteger(digits.data(), bits, literal_ == &kSigned));
  } else if (literal_ == &kString) {
    out += *string;
  } else {
    out += literal_ == &kView ? view : literal_;
  }
}

std::string concat(Fragments fragments) {
  std::string out;
  for (const Fragment& fragment : fragments) fragment.appendTo(out);
  return out;
}

std::string formatCount(uint64_t count, std::string_view noun) {
  return concat({count, " ", noun, count == 1 ? "" : "s"});
}

}  // namespace tensorproto
