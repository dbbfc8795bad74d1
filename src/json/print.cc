#include "json/print.h"

#include <cmath>
#include <string>
#include <utility>

#include "base/base64.h"
#include "base/numbers.h"
#include "json/quote.h"
#include "json/string_forms.h"
#include "message/any.h"
#include "message/maps.h"
#include "message/path.h"
#include "schema/schema.h"

namespace tensorproto {
namespace {

double toDouble(const Field& field, Value value) {
  return field.width == 8 ? std::bit_cast<double>(value.bits)
                          : std::bit_cast<float>(static_cast<uint32_t>(value.bits));
}

[[gnu::always_inline]] inline char* putQuoted(char* to, std::string_view name) {
  return put(putName(put(to, "\""), name), "\"");
}

class Printer {
 public:
  Printer(Context& context, Buffer& out, JsonOptions options)
      : context_(context), out_(out), options_(options) {}

  [[gnu::always_inline]] bool printMessage(const Path& path) {
    if (path.message.type().wellKnown != WellKnown::kNone) return printWellKnown(path);
    open('{');
    TRY(printMembers(path));
    close('}');
    return true;
  }

 private:
  // Calls are expensive in WebAssembly, so a message takes only this one, and one for each list.
  [[gnu::noinline]] bool printMembers(const Path& path) {
    const MessageRef message = path.message;
    TRY(message.unknown().empty() || dropUnknown(path));
    if (options_.emitsDefaults) return printMembersWithDefaults(path);
    return message.forEachSet([&](const Field& field) __attribute__((always_inline)) {
      return printMember(path, field);
    });
  }

  [[gnu::noinline]] bool printMembersWithDefaults(const Path& path) {
    for (const Field& field : path.message.type().fields) {
      if (path.message.isSet(field) || !(field.hasPresence || field.isExtension)) {
        printKey(usesOwnName(path, field) ? field.name : field.jsonName);
        TRY(printFieldOutOfLine(path, field));
      }
    }
    return true;
  }

  // A field's own name may be the JSON name of another.
  [[nodiscard]] bool usesOwnName(const Path& path, const Field& field) const {
    return options_.usesProtoNames && path.message.type().byJsonName.get(field.name) == &field;
  }

  [[gnu::always_inline]] bool printMember(const Path& path, const Field& field) {
    const bool isOwnName = usesOwnName(path, field);
    if (isOwnName || field.hasPlainJsonName) [[likely]] {
      const std::string_view name = isOwnName ? field.name : field.jsonName;
      endKey(putQuoted(startItem(name.size()), name));
    } else {
      printKey(field.jsonName);
    }
    return printField(path, field);
  }

  [[gnu::always_inline]] bool printField(const Path& path, const Field& field) {
    if (field.isRepeated) return printList(path, field);
    const MessageRef message = path.message;
    const Value absent = field.isScalar() ? Value{.bits = 0} : Value{.slice = Slice(Bytes())};
    return printValue(path, field, message.has(field) ? message.get(field) : absent, 0);
  }

  [[gnu::noinline]] bool printFieldOutOfLine(const Path& path, const Field& field) {
    return printField(path, field);
  }

  [[gnu::noinline]] bool printList(const Path& path, const Field& field) {
    const MessageRef message = path.message;
    const List list = field.isMap ? getSortedEntries(message, field) : message.list(field);
    open(field.isMap ? '{' : '[');
    for (uint32_t i = 0, size = list.size(); i < size; ++i) {
      if (field.isMap) {
        TRY(printEntry({path, &field, {*field.message, list[i].slots}, i}));
      } else {
        out_.advanceTo(startItem(0));
        TRY(printValue(path, field, list[i], i));
      }
    }
    close(field.isMap ? '}' : ']');
    return true;
  }

  bool printEntry(const Path& path) {
    const MessageRef entry = path.message;
    const Field& field = entry.type().key();
    const Value key = entry.get(field);
    if (field.kind == Kind::kString) {
      printKey(key.slice.text());
    } else if (field.kind == Kind::kBool) {
      printKey(key.bits != 0 ? "true" : "false");
    } else {
      printKey(field.isSignedInteger ? concat({static_cast<int64_t>(key.bits)})
                                     : concat({key.bits}));
    }
    return printValue(path, entry.type().value(), entry.get(entry.type().value()), 0);
  }

  [[gnu::always_inline]] bool printValue(const Path& path, const Field& field, Value value,
                                         uint32_t index) {
    if (field.message != nullptr)
      return printMessage({path, &field, {*field.message, value.slots}, index});
    printScalar(field, value);
    return true;
  }

  [[gnu::noinline]] void printScalar(const Field& field, Value value) {
    switch (field.kind) {
      case Kind::kString:
        appendJsonString(out_, value.slice.text());
        break;
      case Kind::kBytes:
        out_.append('"');
        appendBase64(out_, value.slice.bytes());
        out_.append('"');
        break;
      case Kind::kBool:
        out_.advanceTo(putBool(out_.reserve(0), value.bits != 0));
        break;
      case Kind::kFloat:
      case Kind::kDouble:
        printReal(field, toDouble(field, value));
        break;
      default:
        if (field.kind != Kind::kEnum || !printName(*field.enumeration, value)) {
          printIntegerValue(field, value);
        }
    }
  }

  bool printName(const EnumType& type, Value value) {
    const EnumValue* named = type.findByNumber(static_cast<int32_t>(value.bits));
    if (type.isNull) {
      out_.advanceTo(put(out_.reserve(0), "null"));
    } else if (named != nullptr) {
      out_.advanceTo(putQuoted(out_.reserve(named->name.size()), named->name));
    }
    return type.isNull || named != nullptr;
  }

  // A 64-bit integer is a string, since most readers of JSON would round it.
  void printIntegerValue(const Field& field, Value value) {
    const size_t quotes = field.width == 8 ? 1 : 0;
    char* to = out_.reserve(kMaxNumberText);
    *to = '"';
    to = printInteger(to + quotes, value.bits, field.isSignedInteger);
    *to = '"';
    out_.advanceTo(to + quotes);
  }

  void printReal(const Field& field, double real) {
    if (std::isnan(real)) {
      appendJsonString(out_, "NaN");
    } else if (std::isinf(real)) {
      appendJsonString(out_, real < 0 ? "-Infinity" : "Infinity");
    } else {
      char* to = out_.reserve(kMaxNumberText);
      out_.advanceTo(field.width == 8 ? printShortest(to, real)
                                      : printShortest(to, static_cast<float>(real)));
    }
  }

  COLD bool printWellKnown(const Path& path) {
    const MessageRef message = path.message;
    const MessageType& type = message.type();
    TRY(message.unknown().empty() || dropUnknown(path));
    if (type.isAny) return printAny(path);
    if (type.wellKnown == WellKnown::kWrapper) return printFieldOutOfLine(path, type.fields[0]);
    if (type.wellKnown == WellKnown::kValue) {
      const Field* field = message.findActiveMember(*type.fields[0].oneof);
      if (field == nullptr ||
          (field->kind == Kind::kDouble && !std::isfinite(toDouble(*field, message.get(*field))))) {
        return fail(path, kInvalidValue, {"JSON has no Value that is empty, NaN or infinite"});
      }
      return printFieldOutOfLine(path, *field);
    }
    std::string text;
    if (!printStringForm(message, text)) {
      return fail(path, kInvalidValue, {"JSON can hold only ", describeStringForm(type)});
    }
    appendJsonString(out_, text);
    return true;
  }

  COLD bool printAny(const Path& path) {
    const MessageRef any = path.message;
    const std::string_view url = any.slice(getTypeUrlField(any)).text();
    const bool isEmpty = url.empty() && any.slice(getPayloadField(any)).size() == 0;
    open('{');
    if (!isEmpty &&
        (!options_.ignoresUnknown || any.type().schema->findMessageByUrl(url) != nullptr)) {
      const Path inner(path, nullptr, unpackAny(context_, any, path.depth + 1));
      TRY(inner.message || setErrorPath(path));
      printKey("@type");
      appendJsonString(out_, url);
      const bool hasOwnForm = inner.message.type().wellKnown != WellKnown::kNone;
      if (hasOwnForm) printKey("value");
      TRY(hasOwnForm ? printWellKnown(inner) : printMembers(inner));
    }
    close('}');
    return true;
  }

  [[gnu::always_inline]] void open(char bracket) {
    out_.append(bracket);
    ++level_;
    isFirst_ = true;
  }

  [[gnu::always_inline]] void close(char bracket) {
    --level_;
    if (options_.indent != 0 && !isFirst_) startLine();
    out_.append(bracket);
    isFirst_ = false;
  }

  // Returns capacity for `size` bytes and some punctuation.
  [[gnu::always_inline]] char* startItem(size_t size) {
    char* to = out_.reserve(size + 8);
    *to = ',';
    to += std::exchange(isFirst_, false) ? 0 : 1;
    if (options_.indent == 0) return to;
    out_.advanceTo(to);
    startLine();
    return out_.reserve(size + 8);
  }

  [[gnu::noinline]] void startLine() {
    out_.append('\n');
    out_.appendSpaces(size_t{options_.indent} * level_);
  }

  [[gnu::always_inline]] void printKey(std::string_view key) { printKey(key.data(), key.size()); }

  // WebAssembly passes structs through memory, but scalars in registers.
  [[gnu::noinline]] void printKey(const char* key, size_t size) {
    out_.advanceTo(startItem(0));
    appendJsonString(out_, {key, size});
    endKey(out_.reserve(2));
  }

  [[gnu::always_inline]] void endKey(char* to) {
    out_.advanceTo(put(to, ": ") - (options_.indent == 0 ? 1 : 0));
  }

  COLD bool dropUnknown(const Path& path) {
    if (options_.ignoresUnknown) return true;
    fail(path, kUnknownField,
         {"the ", path.message.type().fullName, " has unknown fields, which JSON cannot hold"});
    return context_.setHint(ErrorHint::kIgnoreUnknown);
  }

  COLD bool fail(const Path& path, ErrorCode code, Fragments reason) {
    context_.fail(code, reason);
    return setErrorPath(path);
  }

  COLD bool setErrorPath(const Path& path) {
    context_.error.path = path.text();
    return false;
  }

  Context& context_;
  Buffer& out_;
  JsonOptions options_;
  uint32_t level_ = 0;
  // The open object or list has no element yet.
  bool isFirst_ = true;
};

}  // namespace

bool printJson(Context& context, MessageRef message, Buffer& out, JsonOptions options) {
  return Printer(context, out, options).printMessage(Path(message));
}

}  // namespace tensorproto
