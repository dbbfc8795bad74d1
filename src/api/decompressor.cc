#include "api/decompressor.h"

#include <snappy.h>

#include <algorithm>
#include <array>
#include <new>

#include "records/frame.h"
#include "records/snappy.h"

namespace tensorproto::api {
namespace {

constexpr size_t kChunkSize = 64 << 10;
constexpr std::string_view kTruncationCause =
    "it ends early; the file is truncated, or still being written";

// Two bytes identify zlib, so a corrupt record header can match them.
bool startsWithZlibRecords(Bytes head, Window& window) {
  if (head.size() < 2 || (head[0] & 0x8f) != Z_DEFLATED || ((head[0] << 8) | head[1]) % 31 != 0) {
    return false;
  }
  std::array<uint8_t, kFrameHeaderSize> header{};
  uLongf headerSize = header.size();
  uncompress(header.data(), &headerSize, head.data(), head.size());
  return isValidFrameHeader(header.data()) || findFrame(window) + kFrameHeaderSize > head.size();
}

}  // namespace

Decompressor::Decompressor(std::streambuf& stream, const Limits& limits)
    : stream_(stream), compression_(detectCompression()) {
  context_.limits = limits;
  if (compression_ != Compression::kGzip && compression_ != Compression::kZlib) return;
  const int windowBits = MAX_WBITS + (compression_ == Compression::kGzip ? 16 : 0);
  if (inflateInit2(&inflater_, windowBits) != Z_OK) throw std::bad_alloc();
}

bool Decompressor::fillOutput(uint64_t size) {
  if (compression_ == Compression::kNone) return fillInput(size);
  while (output_.size() < size) {
    TRY(!error_ &&
        (compression_ == Compression::kSnappy ? decompressSnappyBlock() : inflateChunk()));
  }
  return true;
}

bool Decompressor::fillInput(uint64_t size) {
  while (input_.size() < size) {
    // This reads ahead only as far as it can without blocking, and allocates only for bytes that
    // exist.
    const auto available = static_cast<uint64_t>(std::max<std::streamsize>(stream_.in_avail(), 0));
    const std::span chunk =
        input_.reserve(std::min<uint64_t>(std::max(size - input_.size(), available), kChunkSize));
    const size_t count = stream_.sgetn(reinterpret_cast<char*>(chunk.data()), std::ssize(chunk));
    TRY(count > 0);
    input_.commit(count);
  }
  return true;
}

Compression Decompressor::detectCompression() {
  if (fillInput(kFrameHeaderSize) && isValidFrameHeader(input_.bytes().data())) {
    return Compression::kNone;
  }
  fillInput(kChunkSize);
  const Bytes head = input_.bytes();
  if (asText(head).starts_with("\x1f\x8b\x08")) return Compression::kGzip;
  Window window(context_, Slice(head));
  if (startsWithSnappyRecords(window)) return Compression::kSnappy;
  return startsWithZlibRecords(head, window) ? Compression::kZlib : Compression::kNone;
}

bool Decompressor::inflateChunk() {
  if (isAtMemberEnd_) {
    TRY(skipMemberPadding());
    inflateReset(&inflater_);
  }
  const std::span chunk = output_.reserve(kChunkSize);
  inflater_.next_in = const_cast<uint8_t*>(input_.bytes().data());
  inflater_.avail_in = input_.size();
  inflater_.next_out = chunk.data();
  inflater_.avail_out = chunk.size();
  const int status = inflate(&inflater_, Z_NO_FLUSH);
  input_.consume(input_.size() - inflater_.avail_in);
  output_.commit(chunk.size() - inflater_.avail_out);
  isAtMemberEnd_ = status == Z_STREAM_END;
  if (status == Z_OK || isAtMemberEnd_) return true;
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status == Z_BUF_ERROR) return fillInput(1) || fail(kTruncated, kTruncationCause);
  return fail(kCorruptFile,
              inflater_.msg != nullptr ? inflater_.msg : "a preset dictionary is required");
}

// Skips the zeros that some archivers append. Returns whether another member follows.
bool Decompressor::skipMemberPadding() {
  for (; fillInput(1); input_.consume(1)) {
    if (input_.bytes().front() != 0) return true;
  }
  return false;
}

bool Decompressor::decompressSnappyBlock() {
  TRY(fillInput(1));
  uint64_t blockSize = 0;
  do {
    TRY(fillInput(blockSize) || fail(kTruncated, kTruncationCause));
    context_.reset();
    Window window(context_, Slice(input_.bytes()));
    const std::optional size = readSnappyBlockSize(context_, window);
    if (!size) error_ = context_.error;
    TRY(size);
    blockSize = *size;
  } while (blockSize > input_.size());

  std::vector<uint8_t> block;
  TRY(decompressSnappy(input_.bytes().first(blockSize).subspan(kSnappyPrefixSize), UINT32_MAX,
                       block) ||
      fail(kCorruptFile, "a block is corrupt"));
  input_.consume(blockSize);
  copyBytes(output_.reserve(block.size()).data(), block);
  output_.commit(block.size());
  return true;
}

bool Decompressor::fail(ErrorCode code, std::string_view cause) {
  const std::string_view format = compression_ == Compression::kSnappy ? "Snappy"
                                  : compression_ == Compression::kGzip ? "gzip"
                                                                       : "zlib";
  error_ = {.code = code, .reason = concat({"invalid ", format, " data: ", cause})};
  return false;
}

bool decompressSnappy(Bytes input, uint64_t maxSize, std::vector<uint8_t>& output) {
  const std::string_view data = asText(input);
  size_t size = 0;
  TRY(snappy::GetUncompressedLength(data.data(), data.size(), &size) && size <= maxSize);
  output.resize(size);
  return snappy::RawUncompress(data.data(), data.size(), reinterpret_cast<char*>(output.data()));
}

}  // namespace tensorproto::api
