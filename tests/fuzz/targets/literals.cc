// The input is parsed as a literal, and is also formatted as bytes.
#include "fuzz/support/target.h"
#include "literals/format.h"
#include "literals/guess.h"
#include "literals/parse.h"
#include "support/test_call_context.h"

namespace tensorproto::test::fuzz::literals_target {
namespace {

using literals::Language;

constexpr size_t kLanguageCount = static_cast<size_t>(Language::kPython) + 1;

std::optional<std::string> parseLiteral(std::string_view text, std::optional<Language> language) {
  TestCallContext call(text);
  Buffer bytes;
  if (literals::parseBytes(call.context, call.padded(), language, bytes)) {
    return std::string(bytes.text());
  }
  checkError(call.context.error);
  check(call.context.error.location.line > 0, {call.context.error.reason});
  return std::nullopt;
}

void checkPrinted(std::string_view bytes, Language language) {
  Buffer text;
  literals::formatBytes(asBytes(bytes), language, text);
  check(parseLiteral(text.text(), language) == bytes, {text.text()});
  // Base64 may be detected as hex, or as a word.
  if (language != Language::kBase64 && !bytes.empty()) {
    check(parseLiteral(text.text(), std::nullopt) == bytes, {text.text()});
  }
}

void runTarget(std::string_view input) {
  // guessLanguage requires no padding.
  literals::guessLanguage(asText(TestCallContext(input).resident()), false);
  const auto guess = literals::guessLanguage(asText(TestCallContext(input).resident()));
  const auto guessed = parseLiteral(input, std::nullopt);
  for (size_t i = 0; i < kLanguageCount; ++i) {
    const auto language = static_cast<Language>(i);
    const auto bytes = parseLiteral(input, language);
    if (language == guess) check(bytes == guessed);
  }
  checkPrinted(guessed.value_or(std::string(input.substr(0, 40))),
               static_cast<Language>(input.size() % kLanguageCount));
}

const Target kTarget("literals", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::literals_target
