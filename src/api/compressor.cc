#include "api/compressor.h"

#include <snappy.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>

namespace tensorproto::api {
namespace {

// TensorFlow's reader holds a block, both compressed and decompressed, in buffers of 256 KiB.
constexpr size_t kSnappyBlockSize = 128 << 10;

}  // namespace

Compressor::Compressor(std::ostream& stream, Compression compression)
    : stream_(stream), compression_(compression) {
  if (compression != Compression::kGzip && compression != Compression::kZlib) return;
  constexpr int kMemoryLevel = 8;
  const int windowBits = MAX_WBITS + (compression == Compression::kGzip ? 16 : 0);
  if (deflateInit2(&deflater_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, windowBits, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

void Compressor::write(Bytes bytes) {
  if (compression_ == Compression::kNone) {
    stream_.write(asText(bytes).data(), std::ssize(bytes));
  } else if (compression_ != Compression::kSnappy) {
    deflateBytes(bytes, Z_NO_FLUSH);
  } else {
    while (!bytes.empty()) {
      const size_t count = std::min(bytes.size(), kSnappyBlockSize - snappyInput_.size());
      snappyInput_ += asText(bytes.first(count));
      bytes = bytes.subspan(count);
      if (snappyInput_.size() == kSnappyBlockSize) writeSnappyBlock();
    }
  }
}

void Compressor::flush(bool isFinal) {
  if (compression_ == Compression::kSnappy) {
    writeSnappyBlock();
  } else if (compression_ != Compression::kNone) {
    deflateBytes({}, isFinal ? Z_FINISH : Z_SYNC_FLUSH);
  }
  stream_.flush();
}

void Compressor::deflateBytes(Bytes bytes, int flushMode) {
  deflater_.next_in = const_cast<uint8_t*>(bytes.data());
  deflater_.avail_in = bytes.size();
  // NOLINTNEXTLINE(*-member-init): deflate() fills it.
  std::array<uint8_t, 16 << 10> chunk;
  do {
    deflater_.next_out = chunk.data();
    deflater_.avail_out = chunk.size();
    deflate(&deflater_, flushMode);
    stream_.write(asText(chunk).data(), std::ssize(chunk) - deflater_.avail_out);
  } while (deflater_.avail_out == 0);
}

void Compressor::writeSnappyBlock() {
  if (snappyInput_.empty()) return;
  std::string block;
  const uint32_t size = snappy::Compress(snappyInput_.data(), snappyInput_.size(), &block);
  const auto prefix = std::bit_cast<std::array<char, 4>>(std::byteswap(size));
  stream_.write(prefix.data(), prefix.size()).write(block.data(), size);
  snappyInput_.clear();
}

}  // namespace tensorproto::api
