#include "edit/syntax_tree.h"

#include <utility>

#include "edit/members.h"

namespace tensorproto::edit {
namespace {

SyntaxKind appendDecodedValue(Source& source, std::string_view value, std::string& out) {
  if (isBlock(value)) return SyntaxKind::kBlock;
  if (isList(value)) return SyntaxKind::kEmptyList;
  if (isString(value)) {
    out += decodeString(source, value);
    return SyntaxKind::kString;
  }
  Lexer lexer(source, value.data());
  if (lexer.accept('-')) out += '-';
  NumberToken number;
  if (!lexer.atNumber() || !lexer.readNumber(number)) {
    out += lexer.readRawToken();
    return SyntaxKind::kWord;
  }
  const bool isInteger = number.isInteger && !number.overflows;
  out += isInteger ? concat({number.value}) : concat({number.text});
  return isInteger ? SyntaxKind::kInteger : SyntaxKind::kFloat;
}

void appendNodes(Context& context, Source& source, std::string_view body, uint32_t depth,
                 SyntaxTree& tree) {
  MemberReader reader(context.arena, source, body);
  for (Member member; reader.read(member);) {
    std::vector<std::string_view> values = listValues(source, member.value);
    if (values.empty()) values.push_back(member.value);
    for (const std::string_view value : values) {
      tree.strings += member.name;
      const size_t valueStart = tree.strings.size();
      const SyntaxKind kind = appendDecodedValue(source, value, tree.strings);
      tree.nodes.push_back({.depth = depth,
                            .kind = std::to_underlying(kind),
                            .isInList = isList(member.value) ? 1U : 0U,
                            .nameSize = static_cast<uint32_t>(member.name.size()),
                            .valueSize = static_cast<uint32_t>(tree.strings.size() - valueStart),
                            .value = createSpan(source, value)});
      if (isBlock(value)) appendNodes(context, source, getBody(value), depth + 1, tree);
    }
  }
}

}  // namespace

SourceSpan createSpan(Source& source, std::string_view range) {
  return {.offset = static_cast<uint32_t>(range.data() - source.begin()),
          .size = static_cast<uint32_t>(range.size()),
          .location = source.getLocation(range.data())};
}

SyntaxTree readSyntaxTree(Context& context, Source& source) {
  SyntaxTree tree;
  appendNodes(context, source, source.text(), 0, tree);
  return tree;
}

}  // namespace tensorproto::edit
