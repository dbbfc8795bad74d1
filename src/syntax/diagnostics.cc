#include "syntax/diagnostics.h"

#include <algorithm>
#include <vector>

#include "base/characters.h"
#include "base/nearest.h"
#include "base/utf8.h"
#include "schema/schema.h"

namespace tensorproto {
namespace {

NearestName findNearestField(const MessageType& type, std::string_view name, Spelling spelling) {
  NearestName nearest(name);
  for (const Field& field : type.fields) nearest.addCandidate(field.*spelling);
  return nearest;
}

// Returns the shortest paths from `root` to a message that has `name`, such as "gpu_options".
std::string formatPathsToField(const MessageType& root, std::string_view name, Spelling spelling) {
  struct Visit {
    const MessageType* type;
    std::string path;
  };
  constexpr size_t kMaxVisits = 2000;
  constexpr size_t kMaxPaths = 3;
  std::vector<Visit> visits;
  visits.emplace_back(&root, "");
  std::string paths;
  size_t pathCount = 0;
  for (size_t next = 0; next < visits.size() && paths.empty();) {
    for (const size_t levelEnd = visits.size(); next < levelEnd; ++next) {
      for (const Field& field : visits[next].type->fields) {
        if (field.message == nullptr) continue;
        std::string path = concat({visits[next].path, next == 0 ? "" : ".", field.*spelling});
        if (!field.isMap && findNearestField(*field.message, name, spelling).isNormalizedMatch()) {
          if (++pathCount <= kMaxPaths) paths += concat({paths.empty() ? "" : " or ", path});
        } else if (visits.size() < kMaxVisits &&
                   std::ranges::find(visits, field.message, &Visit::type) == visits.end()) {
          visits.emplace_back(field.message, std::move(path));
        }
      }
    }
  }
  return paths;
}

template <typename Item>
std::string formatNameList(std::span<const Item> items, std::string_view Item::* name) {
  constexpr size_t kMaxListed = 34;
  std::string out;
  for (const Item& item : items.first(std::min(items.size(), kMaxListed))) {
    out += concat({out.empty() ? "" : ", ", item.*name});
  }
  return items.size() > kMaxListed ? out + ", …" : out;
}

}  // namespace

std::string explainUnknownField(Source& source, const Path& path, std::string_view name,
                                Spelling spelling) {
  const MessageType& type = path.message.type();
  const std::string reason =
      concat({type.fullName, " has no field \"", sanitizeText(name, 120), "\""});
  if (spelling == &Field::jsonName && type.wellKnown != WellKnown::kNone) {
    return concat({"an Any holds a ", type.fullName, " under \"value\", and has no other member"});
  }
  const NearestName nearest = findNearestField(type, name, spelling);
  if (nearest.isNormalizedMatch()) {
    return concat({reason, "; ", spelling == &Field::jsonName ? "JSON" : "text format",
                   " spells it ", nearest.best()});
  }
  if (type.isAny) return explainMissingTypeUrl(*type.schema, name, spelling);
  for (const Path* inner = &path; inner->field != nullptr; inner = inner->parent) {
    const MessageType& outer = inner->parent->message.type();
    if (!outer.isMapEntry && findNearestField(outer, name, spelling).isNormalizedMatch()) {
      return concat({reason, "; it belongs in ", outer.fullName, ", but ", inner->field->*spelling,
                     ", opened on line ", source.getLocation(inner->opening).line,
                     ", is not closed"});
    }
  }
  if (const std::string paths = formatPathsToField(type, name, spelling); !paths.empty()) {
    return concat({reason, "; it belongs inside ", paths});
  }
  if (!nearest.best().empty()) return concat({reason, "; did you mean ", nearest.best(), "?"});
  constexpr size_t kMaxListedFields = 12;
  if (type.fields.empty() || type.fields.size() > kMaxListedFields) return concat({reason});
  return concat({reason, "; its fields are ", formatNameList(type.fields, spelling)});
}

std::string explainUnknownEnumValue(const EnumType& type, std::string_view name) {
  NearestName nearest(name);
  for (const EnumValue& value : type.values) nearest.addCandidate(value.name);
  return concat(
      {sanitizeText(name), " is not a value of ", type.fullName,
       nearest.best().empty() ? "; its" : concat({"; did you mean ", nearest.best(), "? Its"}),
       " values are ", formatNameList(type.values, &EnumValue::name)});
}

std::string explainMissingTypeUrl(const Schema& schema, std::string_view name, Spelling spelling) {
  const bool isJson = spelling == &Field::jsonName;
  if (name.starts_with('[') && name.ends_with(']')) name = name.substr(1, name.size() - 2);
  std::string_view typeName = "package.Message";
  size_t matchCount = 0;
  for (const MessageType* type : schema.messages()) {
    const bool isMatch = type->fullName == name || getShortName(type->fullName) == name ||
                         (isJson ? type->byJsonName : type->byName).get(name) != nullptr;
    if (isMatch) typeName = ++matchCount == 1 ? type->fullName : "package.Message";
  }
  return concat({"expected the type URL of an Any, but found \"", sanitizeText(name, 120),
                 "\"; write ", isJson ? R"({"@type": ")" : "[", "type.googleapis.com/", typeName,
                 isJson ? "\", …}" : "] { … }"});
}

std::string explainShapeAsList(const MessageType& type, std::string_view text, Spelling spelling) {
  if (!type.fullName.starts_with("tensorflow.TensorShapeProto")) return {};
  constexpr size_t kMaxScannedBytes = 200;
  const bool isJson = spelling == &Field::jsonName;
  const std::string_view list = text.substr(0, kMaxScannedBytes);
  std::string dimensions;
  for (size_t start = 0;;) {
    start = std::min(list.find_first_not_of("[(\", \t\r\n", start), list.size());
    size_t end = start + (list.substr(start).starts_with('-') ? 1 : 0);
    while (end < list.size() && (isLetter(list[end]) || isDigit(list[end]))) ++end;
    std::string_view size = list.substr(start, end - start);
    if (size == "null" || size == "None") size = "-1";
    if (size.empty() || (!isDigit(size[0]) && size != "-1") || end == kMaxScannedBytes) break;
    dimensions += isJson ? concat({dimensions.empty() ? "" : ", ", R"({"size": )", size, "}"})
                         : concat({" dim { size: ", size, " }"});
    start = end;
  }
  if (dimensions.empty() && !text.starts_with("[]")) return {};
  return concat({"expected a shape as a message, but found a list of sizes; write the shape as ",
                 isJson ? R"({"dim": [)" : "{", dimensions, isJson ? "]}" : " }"});
}

std::string explainStrayCharacter(std::string_view text) {
  if (text.empty()) return {};
  const auto [c, size] = decodeUtf8(text);
  if (size == 0 || (c < ' ' && (c < '\t' || c > '\r'))) {
    return "expected text, but found a control or non-UTF-8 byte; the input may be binary protobuf";
  }
  if ((c >= 0x2018 && c <= 0x201f) || c == 0xab || c == 0xbb) {
    return "unexpected curly quote; use straight quotes (\")";
  }
  if (text.starts_with("```")) return "unexpected Markdown code fence; delete its line";
  if (c == 0xa0 || c == 0x202f) {
    return "unexpected no-break space; use an ASCII space";
  }
  if ((c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029 || c == 0x3000) {
    return "unexpected Unicode space; use an ASCII space";
  }
  if ((c >= 0x200b && c <= 0x200f) || c == 0x2060 || c == 0xad || c == 0xfeff) {
    return "unexpected invisible character (zero-width, or a byte order mark); delete it";
  }
  if ((c >= 0x2010 && c <= 0x2015) || c == 0x2212) {
    return "unexpected typographic dash; use an ASCII minus (-)";
  }
  if (c > 0xff00 && c < 0xff5f) {
    const char ascii = static_cast<char>(c - 0xfee0);
    return concat({"unexpected full-width character; use ", std::string_view(&ascii, 1)});
  }
  return {};
}

std::string explainUnexpected(std::string_view expected, std::string_view text) {
  if (text.empty()) return concat({"expected ", expected, ", but the text ends"});
  if (std::string reason = explainStrayCharacter(text); !reason.empty()) return reason;
  if (text[0] == '=') return "unexpected =; write a colon";
  size_t size = 0;
  while (size < text.size() && (isLetter(text[size]) || isDigit(text[size]))) ++size;
  const std::string found = sanitizeText(text.substr(0, size > 0 ? size : decodeUtf8(text).size));
  const bool isString = text[0] == '"' || text[0] == '\'';
  return concat(
      {"expected ", expected, ", but found ", isString ? Fragment("a quoted string") : found});
}

std::string explainUnclosedString(std::string_view line) {
  return concat({"the string is not closed on its line",
                 line.contains("\u201d") || line.contains("\u2019")
                     ? "; end it with a straight quote, not a curly one"
                     : "",
                 line.contains(concat({"\\", line.substr(0, 1)}))
                     ? "; a backslash escapes the quote after it, so double each backslash"
                     : ""});
}

std::string explainInvalidEscape(std::string_view text) {
  const size_t size = text.empty() ? 0 : std::max(decodeUtf8(text).size, 1U);
  return concat({"\\", sanitizeText(text.substr(0, size)),
                 " is not a valid escape; in a Windows path, double each backslash or use /"});
}

}  // namespace tensorproto
