#include "statistics/image_format.h"

#include <cstdint>

#include "base/bytes.h"

namespace tensorproto::statistics {

std::optional<size_t> detectImageFormat(std::string_view value) {
  using std::string_view_literals::operator""sv;
  enum Format : uint8_t { kJpeg, kPng, kGif, kWebp, kBmp, kTiff, kAvif };
  // No image file is shorter than a BMP's headers.
  constexpr size_t kMinImageSize = 26;
  if (value.size() < kMinImageSize) return std::nullopt;
  const auto hasText = [value] [[gnu::always_inline]] (size_t offset, std::string_view text) {
    return isEqualText({value.data() + offset, text.size()}, text);
  };
  if (hasText(0, "\xff\xd8\xff")) return kJpeg;
  if (hasText(0, "\x89PNG\r\n\x1a\n")) return kPng;
  if (hasText(0, "GIF87a") || hasText(0, "GIF89a")) return kGif;
  if (hasText(0, "RIFF") && hasText(8, "WEBPVP8")) return kWebp;
  // Text can start with "BM" too, but does not contain its own size.
  if (hasText(0, "BM") && load<uint32_t>(&value[2]) == value.size()) return kBmp;
  // The offset of the first directory distinguishes a TIFF from raw numbers.
  if (hasText(0, "II*\0"sv) && load<uint32_t>(&value[4]) < value.size()) return kTiff;
  if (hasText(0, "MM\0*"sv) && std::byteswap(load<uint32_t>(&value[4])) < value.size())
    return kTiff;
  if (hasText(4, "ftypavif")) return kAvif;
  return std::nullopt;
}

}  // namespace tensorproto::statistics
