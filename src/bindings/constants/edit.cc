#include <utility>

#include "bindings/constants/printer.h"
#include "edit/document.h"

namespace tensorproto::constants {
namespace {

template <typename Enum>
void printEnumerator(std::string_view name, Enum value) {
  printNumber(name, std::to_underlying(value));
}

const Section kEditing([] {
  using namespace edit;
  printEnumerator("ENCODING_TEXT", Encoding::kText);
  printEnumerator("ENCODING_JSON", Encoding::kJson);
  printEnumerator("ENCODING_BINARY", Encoding::kBinary);
  printEnumerator("OPERATION_SET", Operation::kSet);
  printEnumerator("OPERATION_APPEND", Operation::kAppend);
  printEnumerator("OPERATION_DELETE", Operation::kDelete);
  printEnumerator("VALUE_FLAT", ValueForm::kFlat);
  printEnumerator("VALUE_RAW", ValueForm::kRaw);
  printEnumerator("VALUE_ARGUMENT", ValueForm::kArgument);
  printEnumerator("VALUE_GENERATED", ValueForm::kGenerated);
  printEnumerator("SYNTAX_BLOCK", SyntaxKind::kBlock);
  printEnumerator("SYNTAX_STRING", SyntaxKind::kString);
  printEnumerator("SYNTAX_INTEGER", SyntaxKind::kInteger);
  printEnumerator("SYNTAX_FLOAT", SyntaxKind::kFloat);
  printEnumerator("SYNTAX_EMPTY_LIST", SyntaxKind::kEmptyList);
  printWords("SYNTAX_NODE_WORDS", sizeof(SyntaxNode));
  printWords("SOURCE_SPAN_WORDS", sizeof(SourceSpan));
  printWords("FOLD_WORDS", sizeof(Fold));
  printWords("FOLD_OFFSET", offsetof(Fold, offset));
  printWords("FOLD_ELEMENT_COUNT", offsetof(Fold, elementCount));
  printWords("FOLD_IS_REQUIRED", offsetof(Fold, isRequired));
});

}  // namespace
}  // namespace tensorproto::constants
