#include "support/comparison.h"

#include <algorithm>

#include "support/core.h"
#include "support/json_syntax.h"
#include "support/reference.h"
#include "wire/varint.h"

namespace tensorproto::test {
namespace {

std::string formatInput(std::string_view bytes) { return reference::escape(bytes.substr(0, 600)); }

std::string compare(const std::string& type, std::string_view input, const core::Result& actual,
                    const std::optional<std::string>& expected) {
  if (actual.value == expected) return {};
  return type + " " + formatInput(input) +
         "\nactual:   " + formatInput(actual.value.value_or(actual.error.reason)) +
         "\nexpected: " + formatInput(expected.value_or("rejected"));
}

// libprotobuf drops the high bits of such a tag, and so reads a different field number.
bool rejectsTagOver32Bits(const core::Result& actual, std::string_view bytes) {
  if (actual.value || !actual.error.offset) return false;
  const std::string_view tag = bytes.substr(*actual.error.offset, 5);
  const auto continues = [](char c) { return (c & 0x80) != 0; };
  return tag.size() == 5 && std::ranges::all_of(tag.substr(0, 4), continues) &&
         (tag[4] & 0x70) != 0;
}

// libprotobuf validates only proto3 strings. A JavaScript string cannot represent invalid UTF-8.
bool rejectsProto2String(const core::Result& actual, std::string_view bytes) {
  if (!actual.failedWith(kInvalidUtf8)) return false;
  uint64_t tag = 0;
  uint64_t size = 0;
  const uint8_t* text = readVarint(readVarint(&asBytes(bytes)[*actual.error.offset], tag), size);
  return !reference::isUtf8(asText({text, size}));
}

// libprotobuf rejects a MessageSet item with type ID 0. The core treats it as an unknown ID.
bool mayHaveItemOfIdZero(const std::string& type, std::string_view bytes) {
  return type.starts_with("editions.") &&
         (bytes.contains(std::string_view("\x10\x00", 2)) || bytes.contains("\x10\x80"));
}

// libprotobuf's text parser validates no strings, although it could not decode such a proto3
// message.
bool rejectsString(const core::Result& actual) { return actual.failedWith(kInvalidUtf8); }

// The conformance suite requires this error.
bool rejectsSurrogate(const core::Result& actual) {
  return !actual.value && actual.error.reason.contains("invalid Unicode escape");
}

// libprotobuf ends a comment only at LF, so one comment would consume a file with CR line endings.
bool mayEndCommentAtLoneReturn(std::string_view text) {
  bool followsHash = false;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    followsHash = text[i] == '#' || (followsHash && text[i] != '\n');
    if (followsHash && text[i] == '\r' && text[i + 1] != '\n') return true;
  }
  return false;
}

// Windows editors write a byte order mark, and libprotobuf rejects it.
std::string_view stripByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with("\ufeff") ? 3 : 0);
}

// libprotobuf also accepts "059", "+1" and " 1".
bool rejectsQuotedNonNumber(std::string_view reason) {
  const size_t start = reason.find(", not \"");
  if (start == std::string_view::npos || !reason.ends_with('"')) return false;
  const std::string_view quoted = reason.substr(start + 7);
  return !JsonSyntax::isNumber(quoted.substr(0, quoted.size() - 1));
}

// libprotobuf parses an integer such as 1e-400 as a double, which rounds off the fraction.
bool rejectsTinyFraction(std::string_view reason) {
  const size_t start = reason.find(" takes an integer, not ");
  if (start == std::string_view::npos) return false;
  const std::string_view number = reason.substr(reason.rfind(' ') + 1);
  return number.contains("e-") || number.contains("E-") || number.size() > 17;
}

// These errors are for JSON that ProtoJSON does not define, but that libprotobuf accepts.
bool rejectsNonconformingJson(const core::Result& actual) {
  const std::string& reason = actual.error.reason;
  const auto hasText = [&](std::string_view words) { return reason.contains(words); };
  return !actual.value &&
         (hasText("expected [ to open the list") || hasText(" is already set ") ||
          hasText(" is not a value of test2.Color") ||
          hasText(" is not a value of editions.Closed") || hasText(" takes a mask ") ||
          hasText(" takes a time ") || rejectsQuotedNonNumber(reason) ||
          rejectsTinyFraction(reason) || hasText(", but found null"));
}

}  // namespace

std::string compareBinary(const std::string& type, std::string_view bytes) {
  core::Result actual = core::reencode(type, bytes);
  const core::Result windowed = core::reencode(type, bytes, core::InputMode::kWindow);
  if (windowed.value != actual.value || windowed.error.reason != actual.error.reason ||
      windowed.error.offset != actual.error.offset) {
    return type + " " + formatInput(bytes) +
           "\nresident and windowed results differ: " + windowed.error.reason;
  }
  if (rejectsTagOver32Bits(actual, bytes) || rejectsProto2String(actual, bytes)) return {};
  const auto expected = reference::reencode(type, bytes);
  if (!expected && mayHaveItemOfIdZero(type, bytes)) return {};
  // libprotobuf normalizes padded varints in unknown fields, which the core preserves.
  if (actual.value && actual.value != expected) {
    actual.value = reference::reencode(type, *actual.value).value_or("rejected by libprotobuf");
  }
  return compare(type, bytes, actual, expected);
}

std::string compareText(const std::string& type, std::string_view text) {
  const core::Result actual = core::textToBinary(type, text);
  if (rejectsString(actual) || rejectsSurrogate(actual) || mayEndCommentAtLoneReturn(text))
    return {};
  return compare(type, text, actual, reference::textToBinary(type, stripByteOrderMark(text)));
}

std::string compareJson(const std::string& type, std::string_view json) {
  const core::Result actual = core::jsonToBinary(type, json);
  json = stripByteOrderMark(json);
  if (!JsonSyntax::isJson(json)) return compare(type, json, actual, std::nullopt);
  if (rejectsNonconformingJson(actual)) return {};
  return compare(type, json, actual, reference::jsonToBinary(type, json));
}

}  // namespace tensorproto::test
