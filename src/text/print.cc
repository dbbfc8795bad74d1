#include "text/print.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "message/any.h"
#include "message/maps.h"
#include "text/escape.h"
#include "text/lexer.h"
#include "text/print_unknown.h"

namespace tensorproto {
namespace {

// Whether `url` round-trips when it is printed between brackets.
bool isPlainUrl(std::string_view url) {
  return !url.starts_with('/') && std::ranges::all_of(url, [](char c) {
    return isLetter(c) || isDigit(c) || c == '.' || c == '/' || c == '-';
  });
}

// Does not inspect the content of an Any, which can fall back to bytes by itself.
COLD bool hasOnlyKnownFields(MessageRef message) {
  TRY(message.unknown().empty());
  return message.forEachSet([message](const Field& field) {
    if (field.message == nullptr) return true;
    if (!field.isRepeated) return hasOnlyKnownFields(message.child(field));
    const List list = field.isMap ? getSortedEntries(message, field) : message.list(field);
    for (uint32_t i = 0; i < list.size(); ++i)
      TRY(hasOnlyKnownFields({*field.message, list[i].slots}));
    return true;
  });
}

class Printer {
 public:
  Printer(Context& context, Buffer& out, TextOptions options)
      : context_(context), out_(out), options_(options) {}

  // WebAssembly would pass a MessageRef through memory, so this takes its members.
  bool printFields(const MessageType& type, Value* slots, uint32_t depth) {
    const MessageRef message(type, slots);
    if (!type.isAny || !printExpanded(message, depth)) {
      TRY(message.forEachSet(
          [&](const Field& field) { return printField(message, field, depth); }));
    }
    if (message.unknown().empty() || options_.ignoresUnknown) return true;
    return printUnknown(context_, message.unknown(), depth, out_);
  }

  COLD bool printBareValue(const Field& field, Value value) {
    char* const to = out_.reserve(kMaxNumberText);
    if (field.message == nullptr) {
      printScalar(to, field, value);
      return true;
    }
    out_.append("{\n");
    TRY(printFields(*field.message, value.slots, 1));
    out_.append("}\n");
    return true;
  }

 private:
  template <typename Real>
  char* printReal(char* to, Real value, char* (*printAsProtoc)(char*, Real)) const {
    return options_.usesShortestFloats && std::isfinite(value) ? printShortest(to, value)
                                                               : printAsProtoc(to, value);
  }

  bool printField(MessageRef message, const Field& field, uint32_t depth) {
    if (!field.isRepeated) return printValue(field, message.get(field), depth);
    const List list = field.isMap ? getSortedEntries(message, field) : message.list(field);
    for (uint32_t i = 0, size = list.size(); i < size; ++i) TRY(printValue(field, list[i], depth));
    return true;
  }

  [[gnu::always_inline]] bool printValue(const Field& field, Value value, uint32_t depth) {
    const size_t indent = size_t{2} * depth;
    char* to = out_.reserve(indent + field.textName.size() + kMaxNumberText);
    to = putName(putSpaces(to, indent), field.textName);
    if (field.message != nullptr) return printBlock(to, {*field.message, value.slots}, depth);
    printScalar(put(to, ": "), field, value);
    return true;
  }

  [[gnu::always_inline]] bool printBlock(char* to, MessageRef message, uint32_t depth) {
    out_.advanceTo(put(to, " {\n"));
    TRY(printFields(message.type(), message.asValue().slots, depth + 1));
    const size_t indent = size_t{2} * depth;
    out_.advanceTo(put(putSpaces(out_.reserve(indent), indent), "}\n"));
    return true;
  }

  // `to` has capacity for a number.
  [[gnu::noinline]] void printScalar(char* to, const Field& field, const Value& value) {
    const EnumValue* named = field.kind == Kind::kEnum
                                 ? field.enumeration->findByNumber(static_cast<int32_t>(value.bits))
                                 : nullptr;
    out_.advanceTo(to);
    if (!field.isScalar()) {
      appendEscaped(out_, value.slice.bytes());
      to = out_.reserve(1);
    } else if (named != nullptr) {
      to = putName(out_.reserve(named->name.size()), named->name);
    } else if (field.kind == Kind::kBool) {
      to = putBool(to, value.bits != 0);
    } else if (field.kind == Kind::kFloat) {
      to = printReal(to, std::bit_cast<float>(static_cast<uint32_t>(value.bits)), printFloat);
    } else if (field.kind == Kind::kDouble) {
      to = printReal(to, std::bit_cast<double>(value.bits), printDouble);
    } else {
      to = printInteger(to, value.bits, field.isSignedInteger);
    }
    out_.advanceTo(put(to, "\n"));
  }

  // Prints an Any as the message that it holds, unless that text could not be read back: then its
  // bytes are printed, and nothing is lost.
  COLD bool printExpanded(MessageRef any, uint32_t depth) {
    const std::string_view url = any.slice(getTypeUrlField(any)).text();
    const MessageRef content = isPlainUrl(url) ? unpackAny(context_, any, depth + 1) : MessageRef();
    TRY(content && (options_.ignoresUnknown || hasOnlyKnownFields(content)));
    out_.appendSpaces(size_t{2} * depth);
    out_.append(concat({"[", url, "]"}));
    return printBlock(out_.reserve(0), content, depth);
  }

  Context& context_;
  Buffer& out_;
  TextOptions options_;
};

}  // namespace

bool printText(Context& context, MessageRef message, Buffer& out, TextOptions options) {
  return Printer(context, out, options).printFields(message.type(), message.asValue().slots, 0);
}

bool printTextValue(Context& context, const Field& field, Value value, Buffer& out,
                    TextOptions options) {
  return Printer(context, out, options).printBareValue(field, value);
}

}  // namespace tensorproto
