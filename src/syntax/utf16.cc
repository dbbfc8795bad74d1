#include "syntax/utf16.h"

#include "base/utf8.h"

namespace tensorproto {

bool hasUtf16ByteOrderMark(std::string_view bytes) {
  const bool isUtf32 = bytes.starts_with(std::string_view("\xff\xfe\0\0", 4));
  return !isUtf32 && (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"));
}

bool transcodeUtf16(std::string_view bytes, Buffer& out) {
  const bool isBigEndian = bytes[0] == '\xfe';
  const auto readUnit = [&](size_t offset) -> uint32_t {
    const auto unit = load<uint16_t>(&bytes[offset]);
    return isBigEndian ? std::byteswap(unit) : unit;
  };
  size_t offset = 0;
  for (; offset + 2 <= bytes.size(); offset += 2) {
    uint32_t codePoint = readUnit(offset);
    if ((codePoint & 0xf800) == 0xd800) {
      const uint32_t low = offset + 4 <= bytes.size() ? readUnit(offset + 2) : 0;
      if (codePoint >= 0xdc00 || (low & 0xfc00) != 0xdc00) break;
      codePoint = 0x10000 + ((codePoint & 0x3ff) << 10 | (low & 0x3ff));
      offset += 2;
    }
    out.advanceTo(encodeUtf8(out.reserve(4), codePoint));
  }
  std::memset(out.reserve(0), 0, kPadding);
  return offset == bytes.size();
}

}  // namespace tensorproto
