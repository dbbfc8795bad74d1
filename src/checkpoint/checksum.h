#pragma once

#include <cstdint>
#include <string_view>

#include "base/context.h"
#include "records/crc32c.h"

namespace tensorproto::checkpoint {

// The inverse of maskCrc.
constexpr uint32_t unmaskCrc(uint32_t masked) { return std::rotl(masked - maskCrc(0), 15); }

// Checks the CRC-32C of `subject` against the masked checksum that is stored for it.
inline bool verifyChecksum(Context& context, std::string_view subject, uint32_t stored,
                           uint32_t crc) {
  const uint32_t computed = maskCrc(crc);
  if (stored == computed) return true;
  context.fail(kCorruptFile,
               {subject, " checksum mismatch: stored CRC-32C ", stored, ", computed ", computed});
  return context.setMismatch(stored, computed);
}

}  // namespace tensorproto::checkpoint
