#pragma once

#include <span>
#include <string_view>

#include "base/buffer.h"

namespace tensorproto {

// Appends valid UTF-8 as a CSV cell (RFC 4180). A CSV parser returns `text` unchanged, except that
// what a spreadsheet would evaluate as a formula gets a leading apostrophe.
void appendCsvCell(Buffer& out, std::string_view text, bool isFirstColumn);

// Appends the cells that `offsets` delimit in zero-padded `text`, with a comma or a line feed after
// each. The first starts at `text`, and is at index `column` in its row.
void appendCsvCells(Buffer& out, const char* text, std::span<const uint32_t> offsets,
                    uint32_t column, uint32_t columnCount);

// The reversible form of that protection, without the quotes. Text that would be a formula without
// its leading apostrophes gets one more, so that a reader can always remove one.
void appendEscapedFormulas(Buffer& out, std::string_view text);
// Returns a part of `out`, which must be empty.
std::string_view unescapeFormulas(Buffer& out, std::string_view text);

}  // namespace tensorproto
