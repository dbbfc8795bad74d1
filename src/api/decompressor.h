#pragma once

#include <zlib.h>

#include <optional>
#include <streambuf>

#include "api/byte_queue.h"
#include "base/context.h"
#include "tensorproto/records.h"

namespace tensorproto::api {

// Detects the compression of a TFRecord stream, and supplies its decompressed bytes. An exception
// from the stream propagates.
class Decompressor {
 public:
  Decompressor(std::streambuf& stream, const Limits& limits);
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { inflateEnd(&inflater_); }

  // The decompressed bytes that the caller has not consumed.
  ByteQueue& output() { return compression_ == Compression::kNone ? input_ : output_; }
  // Extends output() to at least `size` bytes. Returns false if the data ends first.
  bool fillOutput(uint64_t size);
  // The reason why the data ended early, if it did.
  [[nodiscard]] const std::optional<Error>& error() const { return error_; }

 private:
  bool fillInput(uint64_t size);
  Compression detectCompression();
  bool inflateChunk();
  bool skipMemberPadding();
  bool decompressSnappyBlock();
  bool fail(ErrorCode code, std::string_view cause);

  std::streambuf& stream_;
  Context context_;
  ByteQueue input_;
  ByteQueue output_;
  Compression compression_;
  z_stream inflater_{};
  bool isAtMemberEnd_ = false;
  std::optional<Error> error_;
};

// Decompresses raw Snappy data. Returns false if it is invalid or expands to more than `maxSize`.
bool decompressSnappy(Bytes input, uint64_t maxSize, std::vector<uint8_t>& output);

}  // namespace tensorproto::api
