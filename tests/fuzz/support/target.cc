#include "fuzz/support/target.h"

#include <algorithm>
#include <stdexcept>

#include "base/utf8.h"
#include "support/reference.h"

namespace tensorproto::test::fuzz {
namespace {

bool isPlainText(std::string_view text) {
  const auto isControl = [](uint8_t c) { return (c < ' ' && c != '\n') || c == 0x7f; };
  return getUtf16Length(text) && std::ranges::none_of(text, isControl);
}

}  // namespace

std::map<std::string, TargetFunction>& getTargets() {
  static std::map<std::string, TargetFunction> targets;
  return targets;
}

void check(bool condition, std::initializer_list<std::string_view> details,
           std::source_location location) {
  if (condition) return;
  std::string report = std::string(location.file_name()) + ":" + std::to_string(location.line());
  for (const std::string_view item : details) {
    report += "\n  " + reference::escape(item.substr(0, 2000));
  }
  throw std::logic_error(report);
}

void checkError(const Error& error, std::source_location location) {
  check(!error.reason.empty() && isPlainText(error.reason) && isPlainText(error.path) &&
            isPlainText(error.excerpt),
        {error.reason, error.path, error.excerpt}, location);
}

std::string_view takeLine(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

}  // namespace tensorproto::test::fuzz
