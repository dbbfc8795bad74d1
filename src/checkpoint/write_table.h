#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace tensorproto::checkpoint {

void appendVarint(Buffer& out, uint64_t value);

template <typename T>
void appendFixed(Buffer& out, T value) {
  out.append({reinterpret_cast<const char*>(&value), sizeof(T)});
}

// Writes the uncompressed table that table.h reads.
class TableWriter {
 public:
  // `out` must be empty.
  explicit TableWriter(Buffer& out) : out_(out) {}

  // Keys must be in ascending byte order, and must outlive the writer.
  void add(std::string_view key, std::string_view value);
  void finish();

 private:
  struct Block {
    Buffer contents;
    std::vector<uint32_t> restarts = {0};
    std::string_view lastKey;
    uint32_t entryCount = 0;
  };

  static void addEntry(Block& block, std::string_view key, std::string_view value,
                       uint32_t restartInterval);
  // Moves `block` to the output, and appends its handle to `handle`.
  void flushBlock(Block& block, Buffer& handle);
  void flushDataBlock();

  Buffer& out_;
  Block data_;
  Block blockList_;
};

}  // namespace tensorproto::checkpoint
