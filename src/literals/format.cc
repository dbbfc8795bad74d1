#include "literals/format.h"

#include "base/base64.h"
#include "base/concat.h"

namespace tensorproto::literals {
namespace {

constexpr size_t kBytesPerLine = 12;
constexpr size_t kEscapesPerLine = 18;

// Inlined so that the size of `prefix` is a constant.
[[gnu::always_inline]] inline void appendHex(Buffer& out, std::string_view prefix, uint8_t byte) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  char* to = put(out.reserve(prefix.size() + 2), prefix);
  to[0] = kDigits[byte >> 4];
  to[1] = kDigits[byte & 15];
  out.advanceTo(to + 2);
}

struct ListStyle {
  std::string_view open;
  std::string_view close;
  std::string_view indent = "    ";
  // The prefix of values from 128, in a language whose bytes are signed.
  std::string_view cast{};
};

void appendList(Buffer& out, Bytes bytes, const ListStyle& style) {
  const bool wraps = bytes.size() > kBytesPerLine;
  out.append(style.open);
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i > 0) out.append(',');
    if (wraps && i % kBytesPerLine == 0) {
      out.append('\n');
      out.append(style.indent);
    } else if (i > 0) {
      out.append(' ');
    }
    if (!style.cast.empty() && bytes[i] >= 0x80) out.append(style.cast);
    appendHex(out, "0x", bytes[i]);
  }
  if (wraps) out.append(",\n");
  out.append(style.close);
}

void appendC(Buffer& out, Bytes bytes) {
  if (bytes.empty()) {
    // C has no empty array.
    out.append("const unsigned char data[] = \"\";");
  } else {
    appendList(
        out, bytes,
        {.open = concat({"const unsigned char data[", bytes.size(), "] = {"}), .close = "};"});
  }
  out.append(concat({"\nconst unsigned int data_len = ", bytes.size(), ";"}));
}

void appendPython(Buffer& out, Bytes bytes) {
  const bool wraps = bytes.size() > kEscapesPerLine;
  out.append(wraps ? "(\n    b\"" : "b\"");
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i > 0 && i % kEscapesPerLine == 0) out.append("\"\n    b\"");
    appendHex(out, "\\x", bytes[i]);
  }
  out.append(wraps ? "\"\n)" : "\"");
}

}  // namespace

void formatBytes(Bytes bytes, Language language, Buffer& out) {
  switch (language) {
    case Language::kHex:
      for (const uint8_t byte : bytes) appendHex(out, "", byte);
      break;
    case Language::kBase64:
      appendBase64(out, bytes);
      break;
    case Language::kC:
      appendC(out, bytes);
      break;
    case Language::kGo:
      appendList(out, bytes, {.open = "[]byte{", .close = "}", .indent = "\t"});
      break;
    case Language::kRust:
      appendList(out, bytes,
                 {.open = concat({"const DATA: [u8; ", bytes.size(), "] = ["}), .close = "];"});
      break;
    case Language::kJava:
      appendList(out, bytes, {.open = "new byte[] {", .close = "}", .cast = "(byte) "});
      break;
    case Language::kCSharp:
      appendList(out, bytes, {.open = "new byte[] {", .close = "}"});
      break;
    case Language::kJavaScript:
      appendList(out, bytes, {.open = "new Uint8Array([", .close = "])", .indent = "  "});
      break;
    case Language::kPython:
      appendPython(out, bytes);
      break;
  }
}

}  // namespace tensorproto::literals
