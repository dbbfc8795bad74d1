#include "diff/format.h"

#include <algorithm>
#include <array>

#include "base/buffer.h"
#include "base/numbers.h"
#include "base/utf8.h"
#include "diff/tensor_type.h"
#include "message/maps.h"
#include "text/escape.h"

namespace tensorproto::diff {
namespace {

size_t findCharacterStart(std::string_view text, size_t offset) {
  for (int step = 0;
       step < 3 && offset > 0 && offset < text.size() && (text[offset] & 0xc0) == 0x80; ++step) {
    --offset;
  }
  return offset;
}

std::string formatScalar(const Field& field, Value value) {
  if (!field.isScalar()) return formatText(value.slice.text());
  if (field.kind == Kind::kBool) return value.bits != 0 ? "true" : "false";
  if (field.kind == Kind::kFloat) return formatReal(load<float>(&value.bits), true);
  if (field.kind == Kind::kDouble) return formatReal(load<double>(&value.bits), false);
  if (field.kind == Kind::kEnum) {
    const EnumValue* named = field.enumeration->findByNumber(static_cast<int32_t>(value.bits));
    if (named != nullptr) return sanitizeText(named->name, 200);
  }
  return field.isSignedInteger ? concat({static_cast<int64_t>(value.bits)}) : concat({value.bits});
}

// Stops at the maximum line length, so the time does not depend on the message size.
void appendValue(Context& context, const Field& field, Value value, std::string& out) {
  constexpr size_t kMaxLineLength = 80;
  if (field.message == nullptr) {
    out += formatScalar(field, value);
    return;
  }
  const MessageRef message(*field.message, value.slots);
  if (const auto header = tryReadTensorHeader(context, message)) {
    out += header->text();
    return;
  }
  out += '{';
  const bool isComplete = message.forEachSet([&](const Field& inner) {
    const List list = inner.isMap        ? getSortedEntries(message, inner)
                      : inner.isRepeated ? message.list(inner)
                                         : List(inner, {});
    for (uint32_t i = 0; i < std::max(list.size(), 1U); ++i) {
      TRY(out.size() < kMaxLineLength);
      out += concat({" ", sanitizeText(inner.textName), inner.message != nullptr ? " " : ": "});
      appendValue(context, inner, inner.isRepeated ? list[i] : message.get(inner), out);
    }
    return true;
  });
  if (!isComplete || !message.unknown().empty()) out += " …";
  out += out.ends_with('{') ? "}" : " }";
}

}  // namespace

std::string formatText(std::string_view text, size_t from, size_t maxSize) {
  from = findCharacterStart(text, from);
  const size_t end = findCharacterStart(text, std::min(from + maxSize, text.size()));
  const std::string_view excerpt = text.substr(from, end - from);
  Buffer quoted;
  if (excerpt.find_first_of("\"\\") == std::string_view::npos &&
      sanitizeText(excerpt, maxSize) == excerpt) {
    quoted.append(concat({"\"", excerpt, "\""}));
  } else {
    appendEscaped(quoted, asBytes(excerpt));
  }
  return concat({from > 0 ? "…" : "", quoted.text(), end < text.size() ? "…" : ""});
}

std::string formatValue(Context& context, const Field& field, Value value) {
  std::string out;
  appendValue(context, field, value, out);
  return out;
}

std::string formatReal(double value, bool isFloat) {
  std::array<char, kMaxNumberText> text{};
  return {text.data(), isFloat ? printFloat(text.data(), static_cast<float>(value))
                               : printDouble(text.data(), value)};
}

std::string formatComplex(double real, double imaginary, bool isFloat) {
  const std::string second = formatReal(imaginary, isFloat);
  return concat({formatReal(real, isFloat), second.starts_with('-') ? "" : "+", second, "j"});
}

std::string formatInteger(const Dtype& dtype, uint64_t value) {
  if (dtype.bits == 1) return value != 0 ? "true" : "false";
  return dtype.isSigned() ? concat({static_cast<int64_t>(value)}) : concat({value});
}

size_t findExcerptStart(std::string_view a, std::string_view b) {
  constexpr size_t kMaxVisibleOffset = 70;
  constexpr size_t kContextSize = 20;
  const size_t commonSize = std::ranges::mismatch(a, b).in1 - a.begin();
  return commonSize < kMaxVisibleOffset ? 0 : commonSize - kContextSize;
}

}  // namespace tensorproto::diff
