#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensorproto/tensor.h"

namespace tensorproto {

namespace api {
struct CheckpointFiles;
}

// A variable as the checkpoint's index describes it.
struct VariableInfo {
  std::string name;
  DataType dtype = DataType::kInvalid;
  std::vector<int64_t> shape;
};

// Reads a TensorFlow checkpoint. Copies share the open files, and several threads may read at once.
class CheckpointReader {
 public:
  // Reads the index. `path` is a checkpoint prefix, its .index file, or a SavedModel directory.
  [[nodiscard]] static Result<CheckpointReader> open(const std::filesystem::path& path,
                                                     const Limits& limits = {});

  // There is no move constructor, so a reader is never empty.
  CheckpointReader(const CheckpointReader&) = default;
  CheckpointReader& operator=(const CheckpointReader&) = default;

  // The variables, sorted by name.
  [[nodiscard]] std::span<const VariableInfo> variables() const;
  // Reads one variable, joins its slices if it is partitioned, and verifies their checksums.
  [[nodiscard]] Result<Tensor> readVariable(std::string_view name) const;

 private:
  explicit CheckpointReader(std::shared_ptr<const api::CheckpointFiles> files)
      : files_(std::move(files)) {}

  std::shared_ptr<const api::CheckpointFiles> files_;
};

}  // namespace tensorproto
