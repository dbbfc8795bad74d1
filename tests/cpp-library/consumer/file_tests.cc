#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

#include "check.h"

using namespace tensorproto;
using enum ErrorCode;
using Strings = std::vector<std::string>;

constexpr Compression kCompressions[] = {Compression::kNone, Compression::kGzip, Compression::kZlib,
                                         Compression::kSnappy};

static std::string writeRecords(const Strings& records,
                                Compression compression = Compression::kNone) {
  std::ostringstream stream;
  RecordWriter writer = RecordWriter::create(stream, {.compression = compression}).value();
  for (const std::string& record : records) writer.write(toBytes(record)).value();
  writer.close().value();
  return stream.str();
}

static Result<Strings> collectRecords(RecordSequence sequence) {
  Strings records;
  for (const auto& record : sequence) {
    if (!record) return std::unexpected(record.error());
    records.emplace_back(
        std::string_view(reinterpret_cast<const char*>(record->data()), record->size()));
  }
  return records;
}

static Result<Strings> parseRecords(const std::string& file,
                                    const RecordReaderOptions& options = {}) {
  std::istringstream stream(file);
  return collectRecords(readRecords(stream, options));
}

static std::string createNoise(size_t size) {
  std::string bytes(size, 0);
  std::ranges::generate(bytes, std::mt19937(size));
  return bytes;
}

TEST(writesTheFramesOfTensorFlow) {
  const std::string path = "logs/events.out.tfevents.1700000000.host.1.0.v2";
  check(writeRecords(collectRecords(readRecords(path)).value()) == readFile(path));
}

TEST(roundTripsEachCompression) {
  Strings records = {"", createNoise(700'000), std::string(1 << 20, 'x')};
  for (int index = 0; index < 3000; ++index) records.push_back(createNoise(index % 100));
  for (const Compression compression : kCompressions) {
    const std::string file = writeRecords(records, compression);
    check(parseRecords(file) == records);
    check(parseRecords(file + file).value().size() == 2 * records.size());
    check(parseRecords(writeRecords({}, compression)) == Strings{});
    checkError(parseRecords(file.substr(0, file.size() - 2)), kTruncated, "record ");
    checkError(parseRecords(file, {.limits = {.maxMessageBytes = 1000}}), kLimitExceeded,
               "record 1");
  }
}

TEST(skipsCorruptRecordsOnRequest) {
  std::string file = writeRecords({"first", "second", "third"});
  file[21 + 12] ^= 1;
  checkError(parseRecords(file), kCorruptFile, "record 1: payload CRC-32C mismatch");
  std::vector<SkippedRange> skipped;
  const RecordReaderOptions options{
      .onSkipped = [&](const SkippedRange& range) { skipped.push_back(range); }};
  check(parseRecords(file, options) == Strings{"first", "third"});
  check(skipped.size() == 1 && skipped[0].recordIndex == 1 && skipped[0].offset == 21 &&
        skipped[0].size == 22 && skipped[0].error.code == kCorruptFile);
  // The corrupt header has the signature of zlib.
  check(parseRecords(file.replace(0, 2, "\x78\x9c"), options) == Strings{"third"});
}

TEST(neverReturnsCorruptRecords) {
  const Strings records = {"first", createNoise(90), "", std::string(200, 'x')};
  for (const Compression compression : kCompressions) {
    const std::string file = writeRecords(records, compression);
    for (size_t offset = 1; offset < file.size(); ++offset) {
      std::string flipped = file;
      flipped[offset] ^= 1 << offset % 8;
      const Result<Strings> strict = parseRecords(flipped);
      check(!strict || strict == records);
      for (const std::string& input : {flipped, file.substr(0, offset)}) {
        const Strings kept = parseRecords(input, {.onSkipped = [](const SkippedRange&) {}}).value();
        for (const std::string& record : kept) check(std::ranges::contains(records, record));
      }
    }
  }
}

TEST(reportsFileErrors) {
  checkError(collectRecords(readRecords("absent")), kUnreadableFile,
             "absent: cannot open the file: No such file");
  checkError(collectRecords(readRecords("logs")), kUnreadableFile, "Is a directory");
  checkError(collectRecords(readRecords("session-config.txt")), kCorruptFile,
             "session-config.txt: record 0");
  std::ifstream unopened("absent");
  checkError(collectRecords(readRecords(unopened)), kUnreadableFile, "failed state");

  checkError(RecordWriter::create("rewriter.pb"), kUnreadableFile, "overwrite");
  check(!readFile("rewriter.pb").empty());
  RecordWriter writer =
      RecordWriter::create("rewriter.pb", {.compression = Compression::kGzip, .overwrite = true})
          .value();
  writer.write({}).value();
  writer.flush().value();
  check((*readRecords("rewriter.pb").begin()).value().empty());
  writer.close().value();
  checkError(writer.write({}), kInvalidArgument, "closed");

  std::ofstream unwritable;
  RecordWriter failing = RecordWriter::create(unwritable).value();
  checkError(failing.write(toBytes("a")), kUnreadableFile, "cannot write");
  checkError(failing.close(), kUnreadableFile, "cannot write");
}

TEST(opensCheckpoints) {
  for (const char* path : {"sliced/ckpt", "sliced/ckpt.index"}) {
    const CheckpointReader reader = CheckpointReader::open(path).value();
    const VariableInfo& variable = reader.variables().back();
    check(variable.name == "embedding" && variable.dtype == DataType::kFloat32 &&
          variable.shape == std::vector<int64_t>{10, 4});
    checkError(reader.readVariable("embeding"), kInvalidArgument, "did you mean embedding?");
  }
  const CheckpointReader model = CheckpointReader::open("faults/model").value();
  const std::string name = model.variables().back().name;
  std::vector<std::jthread> threads;
  for (int index = 0; index < 4; ++index) {
    threads.emplace_back([&] {
      for (int count = 0; count < 50; ++count) check(model.readVariable(name).has_value());
    });
  }
  checkError(CheckpointReader::open("sliced/ckpt", {.maxTensorBytes = 100})
                 .value()
                 .readVariable("embedding"),
             kLimitExceeded, "Limits::maxTensorBytes");
  checkError(CheckpointReader::open("absent"), kUnreadableFile, "absent.index");
}

TEST(reportsCorruptCheckpoints) {
  const std::string shard = "dtypes/ckpt.data-00000-of-00001";
  const auto readAll = [] {
    return CheckpointReader::open("dtypes/ckpt")
        .and_then([](const CheckpointReader& reader) -> Result<size_t> {
          for (const VariableInfo& variable : reader.variables()) {
            if (const auto tensor = reader.readVariable(variable.name); !tensor)
              return std::unexpected(tensor.error());
          }
          return reader.variables().size();
        });
  };
  for (const std::string& path : {std::string("dtypes/ckpt.index"), shard}) {
    const std::string original = readFile(path);
    for (size_t offset = 0; offset < original.size(); offset += 3) {
      std::string flipped = original;
      flipped[offset] ^= 0x10;
      std::ofstream(path, std::ios::binary) << flipped;
      // The index has padding and an unused block, in which a change has no effect.
      const Result<size_t> result = readAll();
      check(result ? path != shard && *result == 16 : result.error().file == path,
            std::to_string(offset));
    }
    std::ofstream(path, std::ios::binary) << original;
  }
  std::filesystem::remove(shard);
  check(CheckpointReader::open("dtypes/ckpt").has_value());
  checkError(readAll(), kUnreadableFile, shard);
}
