#include "api/shard_records.h"

#include "api/call.h"
#include "dataset/survey.h"
#include "records/frame.h"

namespace tensorproto::api {

std::generator<Result<ShardRecord>> readShardRecords(std::span<const std::filesystem::path> shards,
                                                     const RecordReaderOptions& options) {
  Buffer padded;
  Context context;
  for (const std::filesystem::path& path : shards) {
    RecordLocation next{.file = &path};
    RecordReaderOptions shardOptions = options;
    if (options.onSkipped) {
      shardOptions.onSkipped = [&](const SkippedRange& range) {
        next = {.file = &path, .index = range.recordIndex + 1, .offset = range.offset + range.size};
        options.onSkipped(range);
      };
    }
    for (const auto& record : readRecords(path, shardOptions)) {
      if (!record) {
        co_yield std::unexpected(record.error());
        co_return;
      }
      padded.truncate(0);
      padded.append(asText(toBytes(*record)));
      std::memset(padded.reserve(0), 0, kPadding);
      const ShardRecord current{.payload = asBytes(padded.text()), .location = next};
      const uint64_t frameSize = record->size() + kFrameOverhead;
      ++next.index;
      next.offset += frameSize;
      if (options.onSkipped) {
        context.reset();
        dataset::ExampleParser parser(context, dataset::ExampleParser::Mode::kDiscover);
        if (!validateRecord(parser, current.payload) && context.error.code == kInvalidBinary) {
          options.onSkipped({.recordIndex = current.location.index,
                             .offset = current.location.offset,
                             .size = frameSize,
                             .error = current.location.addTo(context.error)});
          continue;
        }
      }
      co_yield current;
    }
  }
}

}  // namespace tensorproto::api
