#pragma once

#include <array>
#include <filesystem>
#include <generator>
#include <span>

#include "base/concat.h"
#include "dataset/feature.h"
#include "tensorproto/data_type.h"
#include "tensorproto/records.h"

// The records of a dataset's shards, for every pass over it.
namespace tensorproto::api {

// The dtype of each FeatureKind.
inline constexpr std::array kFeatureDtypes = {DataType::kInvalid, DataType::kString,
                                              DataType::kFloat32, DataType::kInt64};

inline DataType getFeatureDtype(dataset::FeatureKind kind) {
  return kFeatureDtypes[static_cast<size_t>(kind)];
}

struct RecordLocation {
  const std::filesystem::path* file = nullptr;
  uint64_t index = 0;
  uint64_t offset = 0;

  [[nodiscard]] Error addTo(Error error) const {
    error.reason.insert(0, concat({"record ", index, ": "}));
    error.file = file->string();
    error.offset = offset;
    return error;
  }
};

struct ShardRecord {
  // Padded, and valid until the next record is read.
  Bytes payload;
  RecordLocation location;
};

// Both arguments must outlive the result.
std::generator<Result<ShardRecord>> readShardRecords(std::span<const std::filesystem::path> shards,
                                                     const RecordReaderOptions& options);

}  // namespace tensorproto::api
