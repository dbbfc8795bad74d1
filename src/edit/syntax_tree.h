#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "syntax/source.h"

// Describes every value of a text without a schema.
namespace tensorproto::edit {

enum class SyntaxKind : uint8_t { kBlock, kString, kWord, kInteger, kFloat, kEmptyList };

struct SourceSpan {
  uint32_t offset = 0;
  uint32_t size = 0;
  TextLocation location = {};
};

SourceSpan createSpan(Source& source, std::string_view range);

// js/src/edit/syntax-tree.ts reads these members as 32-bit words.
struct SyntaxNode {
  uint32_t depth;
  uint32_t kind;
  uint32_t isInList;
  // The sizes of the name and the decoded value in SyntaxTree::strings.
  uint32_t nameSize;
  uint32_t valueSize;
  SourceSpan value;
};

struct SyntaxTree {
  // One node for each value, in document order.
  std::vector<SyntaxNode> nodes;
  // The name and the value of each node. A number is written in decimal.
  std::string strings;
};

// Requires that the syntax of `source` has been checked.
SyntaxTree readSyntaxTree(Context& context, Source& source);

}  // namespace tensorproto::edit
