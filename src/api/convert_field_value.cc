#include "api/convert_field_value.h"

#include <bit>
#include <cmath>

#include "base/numbers.h"
#include "base/utf8.h"
#include "message/any.h"
#include "syntax/diagnostics.h"

namespace tensorproto::api {
namespace {

// A visitor of FieldValue::Variant.
class ValueConverter {
 public:
  ValueConverter(Context& context, const Field& field, Value& result)
      : context_(context), field_(field), result_(result) {}

  bool operator()(bool value) const {
    result_.bits = value ? 1 : 0;
    return field_.kind == Kind::kBool || failWrongType("a bool");
  }

  bool operator()(std::integral auto value) const {
    if (field_.kind == Kind::kFloat) return storeFloat(static_cast<float>(value));
    if (field_.kind == Kind::kDouble) return (*this)(static_cast<double>(value));
    TRY((field_.isScalar() && field_.kind != Kind::kBool) || failWrongType("an integer"));
    result_.bits = static_cast<uint64_t>(value);
    const bool isNegative = std::cmp_less(value, 0);
    const bool isInRange =
        field_.isInRange(isNegative ? 0 - result_.bits : result_.bits, isNegative) &&
        (field_.enumeration == nullptr || field_.enumeration->accepts(static_cast<int32_t>(value)));
    return isInRange ||
           context_.fail(kInvalidValue, {value, " is out of range for ", getTypeName(field_)});
  }

  bool operator()(double value) const {
    if (field_.kind == Kind::kDouble) {
      result_.bits = std::bit_cast<uint64_t>(value);
      return true;
    }
    TRY(field_.kind == Kind::kFloat || failWrongType("a floating-point number"));
    const auto rounded = static_cast<float>(value);
    if (std::isinf(rounded) == std::isinf(value)) return storeFloat(rounded);
    std::array<char, kMaxNumberText> digits{};
    const std::string_view text(digits.data(), printShortest(digits.data(), value));
    return context_.fail(kInvalidValue, {text, " is out of range for float"});
  }

  bool operator()(std::string_view text) const {
    if (field_.enumeration != nullptr) {
      const EnumValue* named = field_.enumeration->byName.get(text);
      return named != nullptr ? (*this)(int64_t{named->number})
                              : context_.fail(kInvalidValue,
                                              {explainUnknownEnumValue(*field_.enumeration, text)});
    }
    TRY(field_.kind == Kind::kString || field_.kind == Kind::kBytes || failWrongType("a string"));
    TRY(checkInputSize(context_, text.size()));
    result_.slice = Slice(text);
    return field_.kind == Kind::kBytes || makeString(context_, text, result_) ||
           context_.fail(kInvalidUtf8, {"expected UTF-8, got \"", sanitizeText(text), "\""});
  }

  bool operator()(const Message* message) const {
    TRY(field_.message != nullptr || failWrongType(concat({"a ", message->typeName()})));
    const bool needsPacking =
        field_.message->isAny && message->typeName() != field_.message->fullName;
    const MessageRef value =
        needsPacking ? packAny(*message)
                     : viewAsType(context_, MessageState::get(*message).root, *field_.message);
    result_ = value.asValue();
    return static_cast<bool>(value);
  }

 private:
  [[nodiscard]] bool storeFloat(float value) const {
    result_.bits = std::bit_cast<uint32_t>(value);
    return true;
  }

  [[nodiscard]] MessageRef packAny(const Message& content) const {
    const MessageRef any = MessageRef::create(context_.arena, *field_.message);
    const std::string typeUrl = concat({"type.googleapis.com/", content.typeName()});
    AnyPacker packer(context_);
    packer.open();
    return packer.close(any, typeUrl, MessageState::get(content).root) ? any : MessageRef();
  }

  [[nodiscard]] bool failWrongType(std::string_view actual) const {
    context_.fail(kWrongType, {"expected a value of type ", getTypeName(field_), ", got ", actual});
    return context_.setMismatch(getTypeName(field_), actual);
  }

  Context& context_;
  const Field& field_;
  Value& result_;
};

}  // namespace

bool convertFieldValue(Context& context, const Field& field, const FieldValue& source,
                       Value& result) {
  return std::visit(ValueConverter(context, field, result), source.variant());
}

}  // namespace tensorproto::api
