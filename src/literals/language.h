#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace tensorproto::literals {

enum class Language : uint8_t {
  kHex,
  kBase64,
  kC,
  kGo,
  kRust,
  kJava,
  kCSharp,
  kJavaScript,
  kPython,
};

// The names are in the order of Language.
inline constexpr std::array kLanguageNames = {"hex",  "base64", "c",          "go",    "rust",
                                              "java", "csharp", "javascript", "python"};

constexpr std::string_view getName(Language language) {
  return kLanguageNames[std::to_underlying(language)];
}

// The encoding of a string's characters as bytes.
enum class Charset : uint8_t { kLatin1, kUtf8, kHex, kBase64 };

}  // namespace tensorproto::literals
