#include <fstream>
#include <optional>

#include "api/call.h"
#include "api/compressor.h"
#include "api/file_error.h"
#include "records/frame.h"

namespace tensorproto {
namespace api {

// The state of a RecordWriter.
class RecordSink {
 public:
  // Writes to `stream`, or to a new file at `path` if `stream` is null.
  static Result<std::unique_ptr<RecordSink>> create(std::ostream* stream,
                                                    const std::filesystem::path& path,
                                                    const RecordWriterOptions& options) {
    return runCall(options.limits, [&](Context&) -> Result<std::unique_ptr<RecordSink>> {
      auto sink = std::make_unique<RecordSink>(stream, path, options);
      if (stream != nullptr) return sink;
      errno = 0;
      sink->file_.open(
          path, std::ios::binary | (options.overwrite ? std::ios::trunc : std::ios::noreplace));
      if (sink->file_) return sink;
      const bool exists = errno == EEXIST;
      Error error = createFileError("create", path);
      if (exists) error.reason += "; RecordWriterOptions::overwrite replaces it";
      return std::unexpected(error);
    });
  }

  RecordSink(std::ostream* stream, std::filesystem::path path, const RecordWriterOptions& options)
      : path_(std::move(path)),
        stream_(stream != nullptr ? *stream : file_),
        compressor_(stream_, options.compression) {
    context_.limits = options.limits;
  }
  RecordSink(const RecordSink&) = delete;
  RecordSink& operator=(const RecordSink&) = delete;
  ~RecordSink() { std::ignore = close(); }

  Result<void> write(Bytes record) {
    if (!checkInputSize(context_, record.size())) return takeError(context_);
    return runOutput([&] {
      context_.reset();
      // An empty span may have a null address, which denotes a slice that is not resident.
      Window window(context_, record.empty() ? Slice(std::string_view("")) : Slice(record));
      const uint32_t size = record.size();
      writeFrames(window, {&size, 1}, compressor_);
    });
  }

  Result<void> flush() {
    return runOutput([&] { compressor_.flush(false); });
  }

  Result<void> close() {
    if (isClosed_) return status_;
    const Result<void> result = runOutput([&] {
      compressor_.flush(true);
      if (file_.is_open()) file_.close();
    });
    isClosed_ = true;
    return result;
  }

 private:
  // A failure is permanent, since the output may end inside a record.
  template <typename Operation>
  Result<void> runOutput(Operation operation) {
    if (!status_) return status_;
    if (isClosed_) return createError(kInvalidArgument, {"the RecordWriter is closed"});
    return status_ = catchOutOfMemory([&] -> Result<void> {
             errno = 0;
             try {
               operation();
               if (stream_) return {};
             } catch (const std::ios_base::failure&) {
               // The caller has enabled the stream's exceptions.
               return std::unexpected(createFileError("write", path_));
             }
             return std::unexpected(createFileError("write", path_));
           });
  }

  std::filesystem::path path_;
  std::ofstream file_;
  std::ostream& stream_;
  Compressor compressor_;
  Context context_;
  Result<void> status_;
  bool isClosed_ = false;
};

}  // namespace api

using namespace api;

Result<RecordWriter> RecordWriter::create(const std::filesystem::path& path,
                                          const RecordWriterOptions& options) {
  return RecordSink::create(nullptr, path, options).transform([](auto sink) {
    return RecordWriter(std::move(sink));
  });
}

Result<RecordWriter> RecordWriter::create(std::ostream& stream,
                                          const RecordWriterOptions& options) {
  return RecordSink::create(&stream, {}, options).transform([](auto sink) {
    return RecordWriter(std::move(sink));
  });
}

RecordWriter::RecordWriter(std::unique_ptr<RecordSink> sink) : sink_(std::move(sink)) {}
RecordWriter::RecordWriter(RecordWriter&& other) noexcept = default;
RecordWriter& RecordWriter::operator=(RecordWriter&& other) noexcept = default;
RecordWriter::~RecordWriter() = default;

Result<void> RecordWriter::write(std::span<const std::byte> record) {
  return sink_->write(toBytes(record));
}

Result<void> RecordWriter::flush() { return sink_->flush(); }
Result<void> RecordWriter::close() { return sink_->close(); }

}  // namespace tensorproto
