#pragma once

#include <zlib.h>

#include <ostream>
#include <string>
#include <utility>

#include "base/io.h"
#include "tensorproto/records.h"

namespace tensorproto::api {

// Compresses resident bytes into a stream. The caller checks the state of the stream.
class Compressor final : public Output {
 public:
  Compressor(std::ostream& stream, Compression compression);
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  ~Compressor() override { deflateEnd(&deflater_); }

  void begin(uint64_t /*size*/) override {}
  void write(Bytes bytes) override;
  void copyInput(Range /*range*/) override { std::unreachable(); }

  // Writes all buffered bytes to the stream. With `isFinal`, it also ends the compressed data.
  void flush(bool isFinal);

 private:
  void deflateBytes(Bytes bytes, int flushMode);
  void writeSnappyBlock();

  std::ostream& stream_;
  Compression compression_;
  z_stream deflater_{};
  std::string snappyInput_;
};

}  // namespace tensorproto::api
