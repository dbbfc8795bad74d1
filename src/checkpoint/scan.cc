#include "checkpoint/scan.h"

#include <algorithm>

#include "checkpoint/checksum.h"
#include "tensor/decode_numbers.h"
#include "wire/varint.h"

namespace tensorproto::checkpoint {
namespace {

constexpr uint32_t kChecksumSize = 4;
// Bounds ChunkResult::stringEnds and ChunkResult::variantRanges.
constexpr uint32_t kMaxElementsPerChunk = 1 << 18;

class ChunkScanner {
 public:
  ChunkScanner(Context& context, SliceScan& scan, Slice chunk, ChunkResult& result)
      : context_(context),
        scan_(scan),
        chunk_(chunk),
        window_(context, chunk),
        chunkStart_(scan.position),
        result_(result) {}

  void scanNumbers(const Dtype& dtype, Output& output) {
    const bool widens = dtype.family == Dtype::Family::kSmallFloat && !scan_.keepsBits;
    const bool hasInvalidCodes = dtype.bits < 8;
    const bool needsDecoding = hasInvalidCodes || (widens && scan_.keepsValues);
    const uint64_t numberCount = chunk_.size() / dtype.width();
    if (needsDecoding && scan_.invalidNumberReason[0] == '\0') {
      DiscardingOutput discarded;
      if (decodeRawNumbers(context_, dtype, chunk_, scan_.elementIndex, scan_.keepsBits,
                           scan_.keepsValues ? output : discarded)) {
        result_.isConverted = scan_.keepsValues;
      } else {
        context_.error.reason.copy(scan_.invalidNumberReason.data(),
                                   scan_.invalidNumberReason.size() - 1);
      }
    }
    scan_.elementIndex += numberCount / dtype.componentCount;
    consumeBytes(chunk_.size());
  }

  bool scanStrings() {
    while (scan_.elementIndex < scan_.elementCount) {
      if (!hasBytes(kMaxVarintSize)) return true;
      uint64_t length = 0;
      uint32_t varintSize = 0;
      TRY(peekLength(length, varintSize));
      scan_.position += varintSize;
      // The checksum covers each length as a fixed-width integer, not as it is stored.
      scan_.crc = length <= UINT32_MAX ? extendCrc(scan_.crc, static_cast<uint32_t>(length))
                                       : extendCrc(scan_.crc, length);
      scan_.stringBytes += length;
      if (scan_.stringBytes > scan_.size) return failElementSizes(scan_.stringBytes);
      if (scan_.keepsValues) result_.stringEnds.push_back(scan_.stringBytes);
      ++scan_.elementIndex;
    }
    if (!scan_.hasVerifiedLengths && scan_.size != 0) {
      if (!hasBytes(kChecksumSize)) return true;
      const uint64_t totalSize = scan_.position + kChecksumSize + scan_.stringBytes;
      if (totalSize != scan_.size) return failElementSizes(totalSize);
      TRY(consumeChecksum("string length"));
      scan_.hasVerifiedLengths = true;
    }
    consumeBytes(window_.size() - getChunkPosition());
    return true;
  }

  bool scanVariants() {
    scan_.minChunkSize = 0;
    while (scan_.elementIndex < scan_.elementCount) {
      if (!hasBytes(kMaxVarintSize)) return true;
      uint64_t length = 0;
      uint32_t varintSize = 0;
      TRY(peekLength(length, varintSize));
      const uint64_t storedSize = varintSize + length + kChecksumSize;
      if (storedSize > getRemainingSize()) return failElementSizes(scan_.position + storedSize);
      if (length > context_.limits.maxMessageBytes || storedSize >= UINT32_MAX) {
        return context_.failTooLarge(length);
      }
      if (!hasBytes(storedSize) || result_.variantRanges.size() == kMaxElementsPerChunk) {
        scan_.minChunkSize = storedSize;
        return true;
      }
      scan_.position += varintSize;
      scan_.crc = extendCrc(scan_.crc, length);
      result_.variantRanges.push_back(
          {.position = getChunkPosition(), .size = static_cast<uint32_t>(length)});
      consumeBytes(length);
      TRY(consumeChecksum("variant"));
      ++scan_.elementIndex;
    }
    return getRemainingSize() == 0 || failElementSizes(scan_.position);
  }

 private:
  [[nodiscard]] uint32_t getChunkPosition() const { return scan_.position - chunkStart_; }
  [[nodiscard]] uint64_t getRemainingSize() const { return scan_.size - scan_.position; }

  // Whether the chunk has the next `size` bytes, or all that remain of the slice.
  [[nodiscard]] bool hasBytes(uint64_t size) const {
    return std::min(size, getRemainingSize()) <= window_.size() - getChunkPosition();
  }

  bool peekLength(uint64_t& length, uint32_t& varintSize) {
    const uint8_t* start = window_.peek(getChunkPosition());
    const uint8_t* end = readVarint(start, length);
    varintSize = end == nullptr ? 0 : end - start;
    if (end != nullptr && varintSize <= getRemainingSize() && length <= getRemainingSize()) {
      return true;
    }
    return context_.fail(kCorruptFile,
                         {"element ", scan_.elementIndex, " has an invalid length; the entry has ",
                          formatCount(getRemainingSize(), "byte"), " left"});
  }

  void consumeBytes(uint32_t size) {
    scan_.crc = extendCrc(scan_.crc, window_, {.position = getChunkPosition(), .size = size});
    scan_.position += size;
  }

  bool consumeChecksum(std::string_view subject) {
    const auto stored = load<uint32_t>(window_.peek(getChunkPosition()));
    TRY(verifyChecksum(context_, subject, stored, scan_.crc));
    consumeBytes(kChecksumSize);
    return true;
  }

  COLD bool failElementSizes(uint64_t requiredSize) {
    context_.fail(kCorruptFile, {"element lengths require ", requiredSize,
                                 " bytes; the index entry has size ", scan_.size});
    return context_.setMismatch(scan_.size, requiredSize);
  }

  Context& context_;
  SliceScan& scan_;
  Slice chunk_;
  Window window_;
  uint64_t chunkStart_;
  ChunkResult& result_;
};

bool consumeChunk(Context& context, SliceScan& scan, Slice chunk, Output& output,
                  ChunkResult& result) {
  const Dtype& dtype = *findDtype(scan.dtype);
  ChunkScanner scanner(context, scan, chunk, result);
  if (dtype.isNumeric()) {
    scanner.scanNumbers(dtype, output);
  } else {
    TRY(dtype.family == Dtype::Family::kString ? scanner.scanStrings() : scanner.scanVariants());
  }
  return scan.position < scan.size ||
         verifyChecksum(context, "data", scan.storedChecksum, scan.crc);
}

}  // namespace

uint32_t SliceScan::getChunkSize() const {
  const bool hasManyLengths = findDtype(dtype)->family == Dtype::Family::kString &&
                              elementCount - elementIndex > kMaxElementsPerChunk;
  const uint32_t limit = hasManyLengths ? kMaxElementsPerChunk : maxChunkSize;
  return std::min<uint64_t>(size - position, std::max(limit, minChunkSize));
}

bool scanChunk(Context& context, SliceScan& scan, Slice chunk, Output& output,
               ChunkResult& result) {
  if (!consumeChunk(context, scan, chunk, output, result)) {
    if (context.error.code == kCorruptFile) {
      context.error.reason += "; the data shard is corrupt or belongs to another checkpoint";
    }
    context.error.offset = scan.offset;
    return false;
  }
  return scan.position < scan.size || scan.invalidNumberReason[0] == '\0' ||
         context.fail(kInvalidTensor, {scan.invalidNumberReason.data()});
}

}  // namespace tensorproto::checkpoint
