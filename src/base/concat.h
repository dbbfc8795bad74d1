#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tensorproto {

// A string or integer argument of `concat`. It does not own its string.
class Fragment {
 public:
  Fragment(const char* text) : literal_(text) {}
  Fragment(const std::string& text) : literal_(&kString), string(&text) {}
  Fragment(std::string_view text) : literal_(&kView), view(text) {}
  template <std::integral T>
  Fragment(T number)
      : literal_(std::signed_integral<T> ? &kSigned : &kUnsigned),
        bits(static_cast<uint64_t>(number)) {}

  void appendTo(std::string& out) const;

 private:
  // Most fragments are literals, so a literal takes the minimum code: one store. For other types,
  // `literal_` holds the address of one of these tags.
  static constexpr char kString = 0, kView = 0, kSigned = 0, kUnsigned = 0;

  const char* literal_;
  union {
    const std::string* string;
    std::string_view view;
    uint64_t bits;
  };
};

using Fragments = std::initializer_list<Fragment>;

std::string concat(Fragments fragments);

// Returns a pluralized count: "1 byte", "2 bytes".
std::string formatCount(uint64_t count, std::string_view noun);

}  // namespace tensorproto
