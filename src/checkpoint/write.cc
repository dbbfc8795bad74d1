#include "checkpoint/write.h"

#include <algorithm>
#include <vector>

#include "checkpoint/messages.h"
#include "checkpoint/write_table.h"
#include "records/crc32c.h"

namespace tensorproto::checkpoint {
namespace {

// The first 8 bytes after the common prefix of all names decide most comparisons.
struct SortKey {
  uint64_t head;
  const WrittenVariable* variable;
};

std::vector<SortKey> sortByName(std::span<const WrittenVariable> variables) {
  std::string_view prefix = variables.empty() ? "" : variables[0].name;
  for (const WrittenVariable& variable : variables) {
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, variable.name).in1};
  }
  std::vector<SortKey> keys;
  keys.reserve(variables.size());
  for (const WrittenVariable& variable : variables) {
    uint64_t head = 0;
    copyBytes(&head, asBytes(variable.name.substr(prefix.size(), sizeof(head))));
    keys.push_back({.head = std::byteswap(head), .variable = &variable});
  }
  std::ranges::sort(keys, [](const SortKey& a, const SortKey& b) {
    return a.head != b.head ? a.head < b.head : a.variable->name < b.variable->name;
  });
  return keys;
}

}  // namespace

void writeIndex(std::span<const WrittenVariable> variables, uint32_t shardCount, Buffer& out) {
  TableWriter table(out);
  Buffer value;
  appendBundleHeader(value, shardCount);
  table.add("", value.text());
  for (const SortKey& key : sortByName(variables)) {
    const WrittenVariable& variable = *key.variable;
    value.truncate(0);
    appendBundleEntry(value, variable.shape,
                      {.offset = static_cast<int64_t>(variable.offset),
                       .size = static_cast<int64_t>(variable.size),
                       .shard = variable.shard,
                       .checksum = maskCrc(variable.crc),
                       .dtype = variable.dtype});
    table.add(variable.name, value.text());
  }
  table.finish();
}

uint32_t appendStringLengths(Buffer& out, std::span<const uint32_t> offsets, uint32_t crc) {
  for (size_t i = 1; i < offsets.size(); ++i) {
    const uint32_t length = offsets[i] - offsets[i - 1];
    appendVarint(out, length);
    crc = extendCrc(crc, length);
  }
  return crc;
}

uint32_t appendVariantLength(Buffer& out, uint64_t length, uint32_t crc) {
  appendVarint(out, length);
  return extendCrc(crc, length);
}

uint32_t appendChecksum(Buffer& out, uint32_t crc) {
  appendFixed(out, maskCrc(crc));
  return extendCrc(crc, maskCrc(crc));
}

}  // namespace tensorproto::checkpoint
