#include "checkpoint/reader.h"

#include <algorithm>
#include <utility>

#include "base/utf8.h"
#include "checkpoint/table.h"

namespace tensorproto::checkpoint {
namespace {

using ByteVector = std::vector<uint8_t>;

// Snappy's densest element expands 3 bytes to 64.
constexpr uint64_t kMaxSnappyExpansion = 22;

bool readBlock(Context& context, const File& file, BlockHandle handle,
               SnappyDecompressor decompress, ByteVector& contents) {
  if (handle.size > context.limits.maxMessageBytes) return context.failTooLarge(handle.size);
  ByteVector stored(handle.size);
  StoredBlock block;
  TRY(file.read(context, handle.offset, stored) && parseStoredBlock(context, stored, block));
  if (block.isSnappy) {
    return decompress(block.contents, kMaxSnappyExpansion * block.contents.size(), contents) ||
           failInvalidSnappy(context);
  }
  contents.assign(block.contents.begin(), block.contents.end());
  return true;
}

bool readFooter(Context& context, const File& file, BlockHandle& blockList) {
  const uint64_t fileSize = file.size.value_or(0);
  ByteVector bytes(std::min<uint64_t>(fileSize, kFooterSize));
  TRY(file.read(context, fileSize - bytes.size(), bytes));
  if (isTableFooter(bytes)) return parseFooter(context, bytes, fileSize, blockList);
  TRY(file.read(context, 0, bytes) && checkIndexTruncation(context, bytes));
  return context.fail(kUnsupportedFile, {"file is not a checkpoint index: it has no table footer"});
}

bool readTable(Context& context, const File& file, SnappyDecompressor decompress, Index& index) {
  BlockHandle listHandle;
  ByteVector blockList;
  std::vector<BlockHandle> handles;
  TRY(readFooter(context, file, listHandle) &&
      readBlock(context, file, listHandle, decompress, blockList) &&
      parseBlockList(context, blockList, listHandle.offset, handles));
  std::vector<ByteVector> blocks;
  for (const BlockHandle handle : handles) {
    TRY(readBlock(context, file, handle, decompress, blocks.emplace_back()));
  }
  return parseIndex(context, std::vector<Bytes>(blocks.begin(), blocks.end()), index);
}

class ConvertedNumbers final : public Output {
 public:
  void begin(uint64_t /*size*/) override { bytes_.clear(); }
  void write(Bytes bytes) override { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
  // A chunk is resident, so it has no ranges in the caller's input.
  void copyInput(Range /*range*/) override { std::unreachable(); }

  [[nodiscard]] Bytes bytes() const { return bytes_; }

 private:
  ByteVector bytes_;
};

class VariableReader {
 public:
  VariableReader(Context& context, ReadSettings settings, Values& values)
      : context_(context), settings_(settings), values_(values) {
    chunkContext_.limits = context.limits;
  }

  bool read(const Variable& variable, std::span<const File> shards) {
    TRY(createReadPlan(context_, variable, settings_, plan_));
    const auto forEachSlice = [&](auto visit) {
      for (size_t i = 0; i < plan_.scans.size(); ++i) {
        const File& shard = shards[variable.slices[i].shard];
        if (visit(i, shard)) continue;
        context_.error.file = shard.path;
        return false;
      }
      return true;
    };
    TRY(forEachSlice([&](size_t i, const File& shard) {
      return checkSliceBounds(context_, plan_.scans[i], shard.size);
    }));
    const Dtype& dtype = *plan_.header.dtype;
    elementSize_ = getResultElementSize(dtype, settings_);
    if (settings_.keepsValues && dtype.isNumeric()) {
      values_.bytes.resize(plan_.header.elementCount * elementSize_);
    } else if (settings_.keepsValues) {
      elements_.resize(plan_.header.elementCount);
    }
    TRY(forEachSlice([&](size_t i, const File& shard) { return readSlice(i, shard); }));
    if (settings_.keepsValues && !dtype.isNumeric()) concatenateElements();
    return true;
  }

 private:
  bool readSlice(size_t sliceIndex, const File& shard) {
    SliceScan& scan = plan_.scans[sliceIndex];
    const bool isNumeric = plan_.header.dtype->isNumeric();
    const bool retainsSlice = settings_.keepsValues && !isNumeric;
    ByteVector buffer;
    const std::span stored =
        retainsSlice ? std::span(storedSlices_.emplace_back(scan.size)) : std::span<uint8_t>();
    std::vector<Bytes> elements;
    std::vector<uint32_t> stringEnds;
    do {
      if (!retainsSlice) buffer.resize(scan.getChunkSize());
      const std::span chunk =
          retainsSlice ? stored.subspan(scan.position, scan.getChunkSize()) : std::span(buffer);
      const uint64_t firstIndex = scan.elementIndex;
      ChunkResult result;
      TRY(shard.read(context_, scan.offset + scan.position, chunk));
      TRY(scanStoredChunk(scan, chunk, result));
      if (!settings_.keepsValues) continue;
      // After an invalid number the chunks are not converted, and the scan ends with an error.
      if (isNumeric && scan.invalidNumberReason[0] == '\0') {
        scatterNumbers(sliceIndex, firstIndex, result.isConverted ? converted_.bytes() : chunk);
      }
      stringEnds.insert(stringEnds.end(), result.stringEnds.begin(), result.stringEnds.end());
      for (const Range range : result.variantRanges) {
        elements.emplace_back(chunk.subspan(range.position, range.size));
      }
    } while (scan.position < scan.size);
    for (uint32_t start = 0; const uint32_t end : stringEnds) {
      elements.emplace_back(stored.last(scan.stringBytes).subspan(start, end - start));
      start = end;
    }
    scatterElements(sliceIndex, elements);
    return true;
  }

  bool scanStoredChunk(SliceScan& scan, Bytes chunk, ChunkResult& result) {
    chunkContext_.reset();
    if (scanChunk(chunkContext_, scan, Slice(chunk), converted_, result)) return true;
    context_.error = chunkContext_.error;
    return false;
  }

  void scatterNumbers(size_t sliceIndex, uint64_t firstIndex, Bytes numbers) {
    const uint64_t count = numbers.size() / elementSize_;
    for (const ScatterRun run : listScatterRuns(plan_.getAxes(sliceIndex), firstIndex, count)) {
      copyBytes(&values_.bytes[run.targetIndex * elementSize_],
                numbers.first(run.count * elementSize_));
      numbers = numbers.subspan(run.count * elementSize_);
    }
  }

  void scatterElements(size_t sliceIndex, std::span<const Bytes> elements) {
    for (const ScatterRun run : listScatterRuns(plan_.getAxes(sliceIndex), 0, elements.size())) {
      std::ranges::copy(elements.first(run.count), &elements_[run.targetIndex]);
      elements = elements.subspan(run.count);
    }
  }

  void concatenateElements() {
    values_.offsets = {0};
    for (const Bytes element : elements_) {
      values_.bytes.insert(values_.bytes.end(), element.begin(), element.end());
      values_.offsets.push_back(values_.bytes.size());
    }
  }

  Context& context_;
  // Reset for each chunk, so that memory does not grow with the size of the variable.
  Context chunkContext_;
  ReadSettings settings_;
  Values& values_;
  ReadPlan plan_;
  uint32_t elementSize_ = 0;
  ConvertedNumbers converted_;
  // The strings or variants in row-major order, as views of `storedSlices_`.
  std::vector<Bytes> elements_;
  std::vector<ByteVector> storedSlices_;
};

}  // namespace

bool readIndex(Context& context, const File& file, SnappyDecompressor decompress, Index& index) {
  if (readTable(context, file, decompress, index)) return true;
  context.error.file = file.path;
  return false;
}

bool readVariable(Context& context, const Variable& variable, std::span<const File> shards,
                  ReadSettings settings, Values& values) {
  values = {};
  if (VariableReader(context, settings, values).read(variable, shards)) return true;
  context.error.reason =
      concat({"variable \"", sanitizeText(variable.name, 300), "\": ", context.error.reason});
  return false;
}

}  // namespace tensorproto::checkpoint
