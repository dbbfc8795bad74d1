#include "detect/file_probe.h"

#include "checkpoint/index.h"
#include "detect/errors.h"
#include "detect/syntax_check.h"
#include "records/frame.h"
#include "syntax/utf16.h"
#include "weights/safetensors.h"

namespace tensorproto::detect {
namespace {

bool startsWithRecordHeader(std::string_view head) {
  return head.size() >= kFrameHeaderSize && isValidFrameHeader(asBytes(head).data());
}

// Bytes 4 to 7 of a header are the upper half of the record length, which is zero in practice.
bool isPartialRecordHeader(std::string_view head) {
  return head.size() < kFrameHeaderSize && load<uint32_t>(head.data() + 4) == 0;
}

// The magic alone could be part of a message. The header's checksum is an octal number.
bool startsTarHeader(std::string_view head) {
  constexpr size_t kChecksumOffset = 148;
  constexpr size_t kMagicOffset = 257;
  return head.size() > kMagicOffset && head.substr(kMagicOffset).starts_with("ustar") &&
         head.substr(kChecksumOffset, 8).find_first_not_of(std::string_view("01234567 \0", 10)) ==
             std::string_view::npos;
}

std::optional<FileProbe> probeContainer(Context& context, std::string_view head) {
  if (weights::startsSafetensors(head)) {
    return FileProbe{FileKind::kSafetensors, createUnsupportedFormatError(kSafetensorsFile)};
  }
  if (startsTarHeader(head))
    return FileProbe{FileKind::kTar, createUnsupportedFormatError(kTarArchive)};
  if (!head.starts_with("PK")) return {};
  const std::optional<UnsupportedFormat> format = detectFormatBySignature(context, head);
  if (!format || format->description != kZipArchive.description) return {};
  return FileProbe{FileKind::kZip, createUnsupportedFormatError(kZipArchive)};
}

}  // namespace

FileProbe probeFile(Context& context, Slice input, const DetectionHints& hints,
                    bool isNamedAsRecords) {
  const std::string_view head = copyPaddedText(context, input, kHeadSize);
  if (startsWithRecordHeader(head)) return {.kind = FileKind::kRecords};
  if (hints.isNamedAsCheckpointShard && hints.type == nullptr) {
    // Without an index, an empty file is an empty shard of records.
    return {FileKind::kCheckpointShard,
            head.empty() ? DetectionResult() : createUnsupportedFormatError(kCheckpointShard)};
  }
  if (isNamedAsRecords && isPartialRecordHeader(head)) {
    // Hadoop compresses an empty shard to one block size of zero.
    if (head != std::string_view("\0\0\0\0", 4)) return {.kind = FileKind::kRecords};
    return {FileKind::kUnsupported, createUnsupportedFormatError(kHadoopSnappy)};
  }
  if (head.starts_with("\x93NUMPY")) return {.kind = FileKind::kNpy};
  if (head.empty() || hasUtf16ByteOrderMark(head)) return {};
  // The size of a Hadoop block can have the same four bytes as the start of an index.
  if (checkpoint::hasIndexPrefix(asBytes(head)) && !detectFormatBySignature(context, head)) {
    checkpoint::checkIndexTruncation(context, asBytes(head));
    return {FileKind::kCheckpointIndex, {.error = context.error}};
  }
  if (std::optional<FileProbe> container = probeContainer(context, head))
    return *std::move(container);
  DetectionResult result = checkMessageHead(context, Slice(head), hints);
  if (!result.error) return {FileKind::kMessage, std::move(result)};
  return {result.isUnrecognized ? FileKind::kUnrecognized : FileKind::kUnsupported,
          std::move(result)};
}

}  // namespace tensorproto::detect
