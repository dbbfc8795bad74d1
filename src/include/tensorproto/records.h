#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <generator>
#include <iosfwd>
#include <memory>
#include <span>
#include <vector>

#include "tensorproto/limits.h"
#include "tensorproto/result.h"

namespace tensorproto {

namespace api {
class RecordSink;
}

// A corrupt range of a TFRecord file. Offsets refer to the decompressed bytes.
struct SkippedRange {
  // The index of the range among the records. Each corrupt range counts as one record.
  uint64_t recordIndex = 0;
  uint64_t offset = 0;
  uint64_t size = 0;
  Error error;
};

struct RecordReaderOptions {
  // If it is set, reading reports each corrupt range to it, and continues with the next valid
  // record.
  std::function<void(const SkippedRange&)> onSkipped = {};
  // maxMessageBytes applies to each record.
  Limits limits = {};
};

// A single-pass range of record payloads. After an error it ends.
using RecordSequence = std::generator<Result<std::vector<std::byte>>>;

// Reads a TFRecord file, which may be compressed with gzip, zlib or Snappy, and verifies each
// checksum. Memory is proportional to the largest record.
[[nodiscard]] RecordSequence readRecords(std::filesystem::path path,
                                         RecordReaderOptions options = {});
// `stream` must be in binary mode, and must outlive the result.
[[nodiscard]] RecordSequence readRecords(std::istream& stream, RecordReaderOptions options = {});

enum class Compression : uint8_t { kNone, kGzip, kZlib, kSnappy };

struct RecordWriterOptions {
  Compression compression = Compression::kNone;
  // Replaces an existing file. By default an existing file is an error.
  bool overwrite = false;
  // maxMessageBytes applies to each record.
  Limits limits = {};
};

// Writes a TFRecord file. After an I/O error, every call returns that error. One thread at a time
// may use a writer. A moved-from writer may only be assigned to or destroyed.
class RecordWriter {
 public:
  [[nodiscard]] static Result<RecordWriter> create(const std::filesystem::path& path,
                                                   const RecordWriterOptions& options = {});
  // `stream` must be in binary mode, and must outlive the writer.
  [[nodiscard]] static Result<RecordWriter> create(std::ostream& stream,
                                                   const RecordWriterOptions& options = {});

  RecordWriter(RecordWriter&& other) noexcept;
  RecordWriter& operator=(RecordWriter&& other) noexcept;
  // Closes the writer, but cannot report an error.
  ~RecordWriter();

  [[nodiscard]] Result<void> write(std::span<const std::byte> record);
  // Makes all records that were written available to readers.
  [[nodiscard]] Result<void> flush();
  // Completes the output. A later write is an error.
  [[nodiscard]] Result<void> close();

 private:
  explicit RecordWriter(std::unique_ptr<api::RecordSink> sink);

  std::unique_ptr<api::RecordSink> sink_;
};

}  // namespace tensorproto
