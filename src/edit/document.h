#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "edit/edit_value.h"
#include "edit/folds.h"
#include "edit/syntax_tree.h"

// Reads and edits a message in any encoding by path. No state is kept between calls.
namespace tensorproto::edit {

enum class Encoding : uint8_t { kText, kJson, kBinary };

struct Document {
  Encoding encoding = Encoding::kText;
  // It may be null for text format.
  const MessageType* type = nullptr;
  // Valid content, followed by kPadding zeros. Text is UTF-8 without a byte order mark.
  std::string_view content = {};
  // The ranges that are cut out of text format. A function that needs one fails without an error.
  std::span<Fold> folds = {};
};

// What a document has at a path.
struct Selection {
  // The last step. It has no field where the schema is unknown.
  Step step;
  // Whether the document sets the value, and whether it has the message that would contain it.
  bool isPresent = false;
  bool hasOwner = false;
  // Whether a subscript of the path selects nothing.
  bool lacksElement = false;
  // With a field, a message that has only the selected value, element or entry.
  MessageRef holder = {};
  // Without a field, text format that has only the selected values. Padding follows it.
  std::string_view source = {};

  // An absent scalar is printed as its default, and an absent list or map as an empty one, unless
  // it belongs to an absent element.
  [[nodiscard]] bool isPrintable() const {
    if (lacksElement) return false;
    return isPresent || step.isCollection() ||
           (step.field != nullptr && !step.field->isRepeated && step.field->message == nullptr);
  }
};

// Returns the last step of `path`, which determines the type of the value that `operation` takes.
std::optional<Step> describePath(Context& context, const Document& document, std::string_view path,
                                 Operation operation);

std::optional<Selection> selectValue(Context& context, const Document& document,
                                     std::string_view path);

// Requires `selection.isPrintable()`. Prints JSON, which requires a field, or else a form for shell
// scripts: a line for each scalar, strings without quotes, and messages in text format.
bool printSelection(Context& context, const Selection& selection, bool isJson, Buffer& out);

// Sets the spans of the name and the value at `path` in text format, if it has them.
bool locateValue(Context& context, const Document& document, std::string_view path,
                 std::optional<std::array<SourceSpan, 2>>& spans);

// Writes the content after `edit` to `out`, and updates the offsets of the folds. For the deletion
// of an absent value, it clears `isChanged` and writes nothing.
bool editDocument(Context& context, const Document& document, std::string_view path,
                  const Edit& edit, Buffer& out, bool& isChanged);

// Whether `type` has most of the top-level fields of the text format `source`.
bool hasMostlyKnownFields(Context& context, Source& source, const MessageType& type);

}  // namespace tensorproto::edit
