// The members of Message that read a field by its path.

#include <cmath>
#include <limits>

#include "api/field_path.h"
#include "message/any.h"
#include "text/scalars.h"

namespace tensorproto {

using namespace api;

namespace {

// Returns the value of an unset singular field.
std::optional<Value> getDefaultValue(Context& context, const Field& field) {
  if (field.message != nullptr) return MessageRef::create(context.arena, *field.message).asValue();
  if (field.declaredDefault.empty()) {
    if (!field.isScalar()) return Value{.slice = Slice(Bytes())};
    const int64_t number = field.enumeration != nullptr ? field.enumeration->values[0].number : 0;
    return Value{.bits = static_cast<uint64_t>(number)};
  }
  Value value{};
  return parseDeclaredDefault(context, field, value) ? std::optional(value) : std::nullopt;
}

bool isFloatingPoint(const Field& field) {
  return field.kind == Kind::kFloat || field.kind == Kind::kDouble;
}

template <typename T>
bool checkResultType(Context& context, const PathStep& step) {
  const Field& field = step.getValueField();
  const auto check = [&](bool isMatch, std::string_view expected) {
    return isMatch || failWrongField(context, step, expected);
  };
  if constexpr (std::same_as<T, bool>) {
    return check(field.kind == Kind::kBool, "a bool");
  } else if constexpr (std::integral<T>) {
    return check(field.isScalar() && !isFloatingPoint(field) && field.kind != Kind::kBool,
                 "an integer or an enum");
  } else if constexpr (std::floating_point<T>) {
    return check(isFloatingPoint(field), "a float or a double");
  } else if constexpr (std::same_as<T, Message>) {
    return check(field.message != nullptr, "a message");
  } else {
    const bool isEnumName = std::same_as<T, std::string> && field.kind == Kind::kEnum;
    return check(field.kind == Kind::kString || field.kind == Kind::kBytes || isEnumName,
                 "a string or bytes");
  }
}

template <std::integral T, std::integral Source>
std::optional<T> narrowInteger(Context& context, Source value) {
  if (std::in_range<T>(value)) return static_cast<T>(value);
  context.fail(kInvalidValue,
               {value, " is out of range for the result type (", std::numeric_limits<T>::min(),
                " to ", std::numeric_limits<T>::max(), ")"});
  return std::nullopt;
}

// Converts a value of `field`, which checkResultType has accepted.
template <typename T>
std::optional<T> convertValue(Context& context, const MessageState& state, const Field& field,
                              Value value) {
  if constexpr (std::same_as<T, bool>) {
    return value.bits != 0;
  } else if constexpr (std::integral<T>) {
    return field.isSignedInteger ? narrowInteger<T>(context, static_cast<int64_t>(value.bits))
                                 : narrowInteger<T>(context, value.bits);
  } else if constexpr (std::floating_point<T>) {
    if (field.kind == Kind::kFloat) return load<float>(&value.bits);
    const auto number = load<double>(&value.bits);
    if (std::isinf(static_cast<T>(number)) == std::isinf(number)) return static_cast<T>(number);
    context.fail(kInvalidValue, {"the value is out of range for float; read it as a double"});
    return std::nullopt;
  } else if constexpr (std::same_as<T, Message>) {
    return createOwnedMessage(state.schema, state.limits, {*field.message, value.slots});
  } else if constexpr (std::same_as<T, std::string>) {
    if (field.kind != Kind::kEnum) return std::string(value.slice.text());
    const auto number = static_cast<int32_t>(value.bits);
    if (const EnumValue* named = field.enumeration->findByNumber(number))
      return std::string(named->name);
    context.fail(kInvalidValue,
                 {getTypeName(field), " has no name for ", number, "; read it as an integer"});
    return std::nullopt;
  } else {
    return T(std::from_range, std::as_bytes(value.slice.bytes()));
  }
}

template <detail::SingularType T>
std::optional<T> readStep(Context& context, const MessageState& state, const PathStep& step) {
  if (step.isCollection()) {
    failWrongField(context, step, "a single value");
    return std::nullopt;
  }
  if (!checkResultType<T>(context, step)) return std::nullopt;
  const Field& field = step.getValueField();
  const std::optional<Value> value = step.value ? step.value : getDefaultValue(context, field);
  return value ? convertValue<T>(context, state, field, *value) : std::nullopt;
}

template <typename Vector>
  requires(!detail::SingularType<Vector>)
std::optional<Vector> readStep(Context& context, const MessageState& state, const PathStep& step) {
  using T = Vector::value_type;
  if (!step.isCollection() || step.field->isMap) {
    failWrongField(context, step, "a repeated field");
    return std::nullopt;
  }
  if (!checkResultType<T>(context, step)) return std::nullopt;
  const List list = step.owner.list(*step.field);
  Vector elements;
  elements.reserve(list.size());
  for (uint32_t index = 0; index < list.size(); ++index) {
    std::optional<T> element = convertValue<T>(context, state, *step.field, list[index]);
    if (!element) return std::nullopt;
    elements.push_back(std::move(*element));
  }
  return elements;
}

std::string formatKey(MessageRef entry) {
  const Field& field = entry.type().key();
  const Value key = entry.get(field);
  if (!field.isScalar()) return std::string(key.slice.text());
  if (field.kind == Kind::kBool) return key.bits != 0 ? "true" : "false";
  return field.isSignedInteger ? concat({static_cast<int64_t>(key.bits)}) : concat({key.bits});
}

}  // namespace

template <FieldType T>
Result<T> Message::get(std::string_view path) const {
  return runWithPath<T>(*state_, path, [&](Context& context, const FieldPath& steps) {
    return checkSubscriptsExist(context, steps) ? readStep<T>(context, *state_, steps.back())
                                                : std::nullopt;
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define INSTANTIATE_GET(T)                                 \
  template Result<T> Message::get(std::string_view) const; \
  template Result<std::vector<T>> Message::get(std::string_view) const
// NOLINTEND(bugprone-macro-parentheses)
INSTANTIATE_GET(bool);
INSTANTIATE_GET(int);
INSTANTIATE_GET(unsigned);
INSTANTIATE_GET(long);
INSTANTIATE_GET(unsigned long);
INSTANTIATE_GET(long long);
INSTANTIATE_GET(unsigned long long);
INSTANTIATE_GET(float);
INSTANTIATE_GET(double);
INSTANTIATE_GET(std::string);
INSTANTIATE_GET(std::vector<std::byte>);
INSTANTIATE_GET(Message);

bool Message::has(std::string_view path) const { return tryHas(path).value(); }

Result<bool> Message::tryHas(std::string_view path) const {
  return runWithPath<bool>(*state_, path, [](Context&, const FieldPath& steps) {
    const PathStep& step = steps.back();
    return std::optional(step.hasSubscript ? step.value.has_value()
                                           : step.owner.isSet(*step.field));
  });
}

Result<size_t> Message::size(std::string_view path) const {
  return runWithPath<size_t>(*state_, path,
                             [](Context& context, const FieldPath& steps) -> std::optional<size_t> {
                               const PathStep& step = steps.back();
                               if (!checkSubscriptsExist(context, steps)) return std::nullopt;
                               if (step.isCollection()) return step.owner.list(*step.field).size();
                               failWrongField(context, step, "a repeated field or a map");
                               return std::nullopt;
                             });
}

Result<std::vector<std::string>> Message::getKeys(std::string_view path) const {
  using Keys = std::vector<std::string>;
  return runWithPath<Keys>(*state_, path,
                           [](Context& context, const FieldPath& steps) -> std::optional<Keys> {
                             const PathStep& step = steps.back();
                             if (!checkSubscriptsExist(context, steps)) return std::nullopt;
                             if (!step.getValueField().isMap) {
                               failWrongField(context, step, "a map");
                               return std::nullopt;
                             }
                             Keys keys;
                             for (const Value& entry : step.owner.list(*step.field).values()) {
                               keys.push_back(formatKey({*step.field->message, entry.slots}));
                             }
                             return keys;
                           });
}

Result<Message> Message::unpackAny(std::string_view path) const {
  return runCall(state_->limits, [&](Context& context) -> Result<Message> {
    const MessageRef any = findMessage(context, state_->root, path);
    if (!any) return takePathError(context, path);
    if (!any.type().isAny) {
      context.fail(kWrongType, {"expected a google.protobuf.Any, got a ", any.type().fullName});
      return takePathError(context, path);
    }
    const MessageRef content = tensorproto::unpackAny(context, any, 0);
    if (!content) return takePathError(context, path);
    return createOwnedMessage(state_->schema, state_->limits, content);
  });
}

}  // namespace tensorproto
