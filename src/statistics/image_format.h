#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace tensorproto::statistics {

// Serialized statistics have a count for each, so a change needs a new format version.
inline constexpr std::array<std::string_view, 7> kImageFormats = {"jpeg", "png",  "gif", "webp",
                                                                  "bmp",  "tiff", "avif"};

// Returns the index in kImageFormats of the format whose signature `value` has.
std::optional<size_t> detectImageFormat(std::string_view value);

}  // namespace tensorproto::statistics
