#pragma once

#include <optional>
#include <string_view>

#include "base/context.h"
#include "detect/outline.h"

// Signatures of formats that cannot be read. A message can contain a signature by coincidence, so
// they are checked only for input that matches no type well.
namespace tensorproto::detect {

struct UnsupportedFormat {
  // A noun phrase that completes "the input is ".
  std::string_view description;
  // The corrective action, if it is the same in every interface. Otherwise `hint` identifies it.
  std::string_view advice;
  std::optional<ErrorHint> hint = {};
};

// `head` is the start of a file.
std::optional<UnsupportedFormat> detectFormatBySignature(Context& context, std::string_view head);

// Matches the field names of text format or JSON.
std::optional<UnsupportedFormat> detectFormatByNames(const Outline& outline);

constexpr UnsupportedFormat describeUnknownSchema(std::string_view description) {
  return {description, {}, ErrorHint::kShowUnknown};
}

// A data shard has no signature, so only its file name identifies it.
inline constexpr UnsupportedFormat kCheckpointShard = {
    "a checkpoint's data shard, which holds values without their names or shapes",
    "open it together with its index"};

// These can be opened as files, but not parsed as a message or opened inside another archive.
inline constexpr std::string_view kUnpack = "unpack it, and open the file or directory inside";
inline constexpr UnsupportedFormat kZipArchive = {"a zip archive", kUnpack};
inline constexpr UnsupportedFormat kTarArchive = {"a tar archive", kUnpack};
inline constexpr UnsupportedFormat kSafetensorsFile = {"a safetensors file, not protobuf",
                                                       "open it as a file, without a type"};

inline constexpr UnsupportedFormat kHadoopSnappy = {
    "data in Hadoop's Snappy framing",
    "read it with Hadoop or Spark, and write it uncompressed or with gzip"};

}  // namespace tensorproto::detect
