#include "checkpoint/write_table.h"

#include <algorithm>

#include "checkpoint/table.h"
#include "records/crc32c.h"
#include "wire/varint.h"

namespace tensorproto::checkpoint {
namespace {

// TensorFlow's defaults.
constexpr size_t kTargetBlockSize = 256 << 10;
constexpr uint32_t kRestartInterval = 16;

}  // namespace

void appendVarint(Buffer& out, uint64_t value) {
  auto* start = reinterpret_cast<uint8_t*>(out.reserve(kMaxVarintSize));
  out.advanceTo(reinterpret_cast<char*>(writeVarint(start, value)));
}

void TableWriter::add(std::string_view key, std::string_view value) {
  if (data_.contents.size() >= kTargetBlockSize) flushDataBlock();
  addEntry(data_, key, value, kRestartInterval);
}

void TableWriter::finish() {
  flushDataBlock();
  Buffer footer;
  Block metadata;
  flushBlock(metadata, footer);
  flushBlock(blockList_, footer);
  while (footer.size() < kFooterSize - sizeof(kTableMagic)) footer.append('\0');
  appendFixed(footer, kTableMagic);
  out_.append(footer.text());
}

void TableWriter::addEntry(Block& block, std::string_view key, std::string_view value,
                           uint32_t restartInterval) {
  size_t prefixSize = 0;
  if (block.entryCount % restartInterval != 0) {
    prefixSize = std::ranges::mismatch(key, block.lastKey).in1 - key.begin();
  } else if (block.entryCount > 0) {
    block.restarts.push_back(block.contents.size());
  }
  for (const size_t size : {prefixSize, key.size() - prefixSize, value.size()}) {
    appendVarint(block.contents, size);
  }
  block.contents.append(key.substr(prefixSize));
  block.contents.append(value);
  block.lastKey = key;
  ++block.entryCount;
}

void TableWriter::flushBlock(Block& block, Buffer& handle) {
  Buffer& contents = block.contents;
  for (const uint32_t offset : block.restarts) appendFixed(contents, offset);
  appendFixed<uint32_t>(contents, block.restarts.size());
  appendVarint(handle, out_.size());
  appendVarint(handle, contents.size());
  // The compression type: none.
  contents.append('\0');
  out_.append(contents.text());
  appendFixed(out_, maskCrc(extendCrc(0, asBytes(contents.text()))));
  contents.truncate(0);
  block.restarts.resize(1);
  block.entryCount = 0;
}

void TableWriter::flushDataBlock() {
  Buffer handle;
  flushBlock(data_, handle);
  addEntry(blockList_, data_.lastKey, handle.text(), 1);
}

}  // namespace tensorproto::checkpoint
