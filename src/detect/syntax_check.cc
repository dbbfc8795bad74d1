#include "detect/syntax_check.h"

#include <algorithm>
#include <array>

#include "base/characters.h"
#include "detect/field_tree.h"
#include "json/parse.h"
#include "literals/characters.h"
#include "wire/window.h"

namespace tensorproto::detect {
namespace {

using literals::trim;
using literals::trimStart;

std::string_view removeIdentifier(std::string_view text) {
  while (!text.empty() && (isLetter(text[0]) || isDigit(text[0]))) text.remove_prefix(1);
  return trimStart(text);
}

bool startsWithQuote(std::string_view text) {
  return std::ranges::any_of(std::array{"\"", "'", "“", "”", "„", "‘", "’", "«"},
                             [&](const char* quote) { return text.starts_with(quote); });
}

// A value is quoted, a list, or one token. In prose, several words follow a colon.
bool resemblesValue(std::string_view text) {
  if (startsWithQuote(text) || text.starts_with('[')) return true;
  const size_t tokenSize = std::min(text.find_first_of(" \t"), text.size());
  const std::string_view rest = trimStart(text.substr(tokenSize));
  const std::string_view afterName = removeIdentifier(rest);
  return tokenSize > 0 && (rest.empty() || rest.starts_with('#') || rest.starts_with("//") ||
                           afterName.starts_with(':') || afterName.starts_with('{'));
}

}  // namespace

bool resemblesTextFormat(std::string_view text) {
  // This is the number of lines that resemble a field, minus the number of other lines.
  int balance = 0;
  bool hasBlock = false;
  while (!(text = trimStart(text)).empty()) {
    const size_t lineSize = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trim(text.substr(0, lineSize));
    text.remove_prefix(lineSize);
    if (line.empty() || line.starts_with('#') || line.starts_with("//")) continue;
    // The elements of a list may have lines of their own.
    if (hasBlock && !isLetter(line[0])) continue;
    std::string_view rest = removeIdentifier(line);
    const bool hasSeparator = rest.starts_with(':') || (hasBlock && rest.starts_with('='));
    if (hasSeparator) rest = trimStart(rest.substr(1));
    if (rest.empty()) {
      // A brace may have a line of its own. A key with a nested key or list under it is YAML.
      const std::string_view next = trimStart(text);
      if (next.starts_with('{')) rest = "{";
      if (hasSeparator && !hasBlock && rest.empty() && !next.empty() && !startsWithQuote(next))
        return false;
    }
    const bool opensBlock = isLetter(line[0]) && (rest.starts_with('{') || rest == "<");
    const bool hasValue = isLetter(line[0]) && (hasSeparator || hasBlock) && resemblesValue(rest);
    hasBlock |= opensBlock;
    balance += opensBlock ? 2 : hasValue ? 1 : -1;
  }
  return balance > 0;
}

bool resemblesJson(std::string_view text) {
  text = trimStart(text);
  if (text.starts_with('[')) text = trimStart(text.substr(1));
  if (!text.starts_with('{')) return false;
  text = trimStart(text.substr(1));
  return startsWithQuote(text) || text.starts_with('/') || removeIdentifier(text).starts_with(':');
}

std::string_view copyPaddedText(Context& context, Slice input, uint32_t maxSize) {
  const uint32_t size = std::min(input.size(), maxSize);
  uint8_t* const data = context.arena.allocate(uint64_t{size} + kPadding);
  Window(context, input).copy({.size = size}, data);
  std::memset(data + size, 0, kPadding);
  return asText({data, size});
}

bool checkSyntax(Context& context, Slice input, std::string_view head) {
  // The check only improves an error, so it must not exhaust memory.
  constexpr uint32_t kMaxCheckedBytes = 64 << 20;
  const bool isJson = resemblesJson(head);
  if (input.size() > kMaxCheckedBytes || (!isJson && !resemblesTextFormat(head))) return true;
  Source source(context, copyPaddedText(context, input));
  Buffer text;
  std::vector<FieldTreeNode> nodes;
  const bool isValid =
      isJson ? checkJsonSyntax(context, source) : parseFieldTree(context, source, text, nodes);
  return isValid || context.error.code == kLimitExceeded;
}

}  // namespace tensorproto::detect
