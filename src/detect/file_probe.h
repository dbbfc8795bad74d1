#pragma once

#include <array>

#include "detect/identify.h"

// Classifies a file by its first bytes and its name. The caller does the I/O that each kind needs.
namespace tensorproto::detect {

enum class FileKind : uint8_t {
  // The file may be a message, and must be read completely.
  kMessage,
  kRecords,
  kNpy,
  kSafetensors,
  kZip,
  kTar,
  // The file is a data shard if its index exists.
  kCheckpointShard,
  // The file is a checkpoint index if it ends with a table footer, and is truncated otherwise.
  kCheckpointIndex,
  // The file may still be a table, which its footer identifies, or records with a corrupt header.
  kUnrecognized,
  kUnsupported,
};

// The names are in the order of FileKind.
inline constexpr std::array kFileKindNames = {
    "message",         "records",         "npy",          "safetensors", "zip", "tar",
    "checkpointShard", "checkpointIndex", "unrecognized", "unsupported"};

struct FileProbe {
  FileKind kind = FileKind::kMessage;
  // Its `error` is what to report if the condition of `kind` does not hold.
  DetectionResult result = {};
};

// `input` is the first kHeadSize bytes of the decompressed file, or all of a shorter file.
FileProbe probeFile(Context& context, Slice input, const DetectionHints& hints,
                    bool isNamedAsRecords);

}  // namespace tensorproto::detect
