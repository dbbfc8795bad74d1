#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tensorproto {

class Message;

// An argument of Message::set or Message::append. Like std::string_view, it refers to the string,
// bytes or message that it was constructed from.
class FieldValue {
 public:
  using Variant = std::variant<bool, int64_t, uint64_t, double, std::string_view, const Message*>;

  template <std::same_as<bool> T>
  FieldValue(T value) : variant_(value) {}
  template <std::signed_integral T>
  FieldValue(T value) : variant_(int64_t{value}) {}
  template <std::unsigned_integral T>
    requires(!std::same_as<T, bool>)
  FieldValue(T value) : variant_(uint64_t{value}) {}
  template <std::floating_point T>
  FieldValue(T value) : variant_(static_cast<double>(value)) {}
  // An enumerator, such as DataType::kFloat32, is converted to its number.
  template <typename T>
    requires std::is_scoped_enum_v<T> && (!std::same_as<T, std::byte>)
  FieldValue(T value) : FieldValue(std::to_underlying(value)) {}
  // The value of a string or bytes field, or the name of an enum value.
  template <std::convertible_to<std::string_view> T>
  FieldValue(const T& text) : variant_(std::string_view(text)) {}
  template <std::convertible_to<std::span<const std::byte>> T>
  FieldValue(const T& bytes)
      : variant_(
            std::string_view(reinterpret_cast<const char*>(std::data(bytes)), std::size(bytes))) {}
  FieldValue(const Message& message) : variant_(&message) {}

  [[nodiscard]] const Variant& variant() const { return variant_; }

 private:
  Variant variant_;
};

namespace detail {
template <typename T, typename... Types>
concept OneOf = (std::same_as<T, Types> || ...);

template <typename T>
concept SingularType =
    OneOf<T, bool, int, unsigned, long, unsigned long, long long, unsigned long long, float, double,
          std::string, std::vector<std::byte>, Message>;
}  // namespace detail

// The result types of Message::get: bool, an integer of 32 or 64 bits, float, double, std::string,
// std::vector<std::byte>, Message, or a std::vector of one of these for a repeated field.
template <typename T>
concept FieldType =
    detail::SingularType<T> || (std::same_as<T, std::vector<typename T::value_type>> &&
                                detail::SingularType<typename T::value_type>);

}  // namespace tensorproto
