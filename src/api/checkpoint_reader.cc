#include <algorithm>
#include <fstream>
#include <mutex>
#include <ranges>

#include "api/decompressor.h"
#include "api/file_error.h"
#include "api/tensor_state.h"
#include "base/nearest.h"
#include "base/utf8.h"
#include "checkpoint/reader.h"
#include "tensorproto/checkpoint.h"

namespace tensorproto {

namespace api {

// The state of a CheckpointReader. The shards stay open, so a checkpoint that is replaced later is
// never mixed with this index.
struct CheckpointFiles {
  Limits limits;
  checkpoint::Index index;
  std::vector<checkpoint::File> shards;
  // Parallel to `index.variables`.
  std::vector<VariableInfo> variables;
};

}  // namespace api

using namespace api;

namespace {

namespace fs = std::filesystem;

std::string findPrefix(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path.string() + ".index", error)) return path.string();
  if (fs::is_directory(path, error)) return (path / "variables" / "variables").string();
  return (path.extension() == ".index" ? fs::path(path).replace_extension() : path).string();
}

Result<checkpoint::File> openFile(const std::string& path) {
  struct SharedStream {
    std::ifstream stream;
    std::mutex mutex;
  };
  auto shared = std::make_shared<SharedStream>();
  errno = 0;
  shared->stream.open(path, std::ios::binary | std::ios::ate);
  if (!shared->stream) return std::unexpected(createFileError("open", path));
  const auto read = [shared, path](Context& context, uint64_t offset, std::span<uint8_t> target) {
    const std::scoped_lock lock(shared->mutex);
    std::ifstream& stream = shared->stream;
    stream.clear();
    errno = 0;
    if (stream.seekg(offset).read(reinterpret_cast<char*>(target.data()), std::ssize(target)))
      return true;
    if (stream.eof()) {
      return context.fail(kTruncated, {"the file ends before offset ", offset + target.size()});
    }
    context.error = createFileError("read", path);
    return false;
  };
  return checkpoint::File{.path = path, .size = shared->stream.tellg(), .read = read};
}

std::unexpected<Error> createUnknownVariableError(std::span<const VariableInfo> variables,
                                                  std::string_view name) {
  constexpr size_t kMaxNameLength = 300;
  NearestName nearest(name);
  for (const VariableInfo& variable : variables) nearest.addCandidate(variable.name);
  return createError(
      kInvalidArgument,
      {"the checkpoint has no variable \"", sanitizeText(name, kMaxNameLength), "\"",
       nearest.best().empty()
           ? ""
           : concat({"; did you mean ", sanitizeText(nearest.best(), kMaxNameLength), "?"})});
}

Result<Tensor> createVariableTensor(const TensorHeader& header, checkpoint::Values values,
                                    const Limits& limits) {
  auto state = std::make_shared<TensorState>(header);
  if (header.dtype->isNumeric()) {
    const auto bytes = std::make_shared<std::vector<uint8_t>>(std::move(values.bytes));
    state->data = *bytes;
    state->memory = bytes;
    return Tensor(std::move(state));
  }
  std::vector<std::string_view> elements;
  for (const auto [start, end] : values.offsets | std::views::pairwise) {
    elements.push_back(asText(values.bytes).substr(start, end - start));
  }
  if (header.dtype->family == Dtype::Family::kString) {
    return createTensor(header.shape, elements, limits);
  }
  for (const std::string_view element : elements) {
    Result<Message> message = decodeMessage("tensorflow.VariantTensorDataProto",
                                            std::as_bytes(std::span(element)), limits);
    if (!message) return std::unexpected(message.error());
    state->messages.push_back(std::move(*message));
  }
  return Tensor(std::move(state));
}

}  // namespace

Result<CheckpointReader> CheckpointReader::open(const fs::path& path, const Limits& limits) {
  return runCall(limits, [&](Context& context) -> Result<CheckpointReader> {
    const std::string prefix = findPrefix(path);
    const Result<checkpoint::File> indexFile = openFile(prefix + ".index");
    if (!indexFile) return std::unexpected(indexFile.error());
    auto files = std::make_shared<CheckpointFiles>();
    files->limits = limits;
    if (!checkpoint::readIndex(context, *indexFile, decompressSnappy, files->index)) {
      return takeError(context);
    }
    for (const std::string& suffix : files->index.shardSuffixes) {
      const Result<checkpoint::File> shard = openFile(prefix + suffix);
      // The variables in the other shards are readable if one shard is missing.
      std::error_code error;
      if (!shard && fs::exists(prefix + suffix, error)) return std::unexpected(shard.error());
      files->shards.push_back(shard.value_or(checkpoint::File{prefix + suffix, std::nullopt, {}}));
    }
    std::ranges::sort(files->index.variables, {}, &checkpoint::Variable::name);
    for (const checkpoint::Variable& variable : files->index.variables) {
      const Dtype* dtype = findDtype(variable.dtype);
      files->variables.push_back(
          {.name = std::string(variable.name),
           .dtype = static_cast<DataType>(dtype != nullptr ? dtype->number() : 0),
           .shape = {std::from_range, variable.shape}});
    }
    return CheckpointReader(std::move(files));
  });
}

std::span<const VariableInfo> CheckpointReader::variables() const { return files_->variables; }

Result<Tensor> CheckpointReader::readVariable(std::string_view name) const {
  return runCall(files_->limits, [&](Context& context) -> Result<Tensor> {
    const auto& stored = files_->index.variables;
    const auto variable = std::ranges::lower_bound(stored, name, {}, &checkpoint::Variable::name);
    if (variable == stored.end() || variable->name != name) {
      return createUnknownVariableError(variables(), name);
    }
    const bool hasExplicitLimit = files_->limits.maxTensorBytes != Limits().maxTensorBytes;
    checkpoint::Values values;
    TensorHeader header;
    if (!checkpoint::readVariable(context, *variable, files_->shards,
                                  {.keepsBits = true, .hasExplicitLimit = hasExplicitLimit},
                                  values) ||
        !makeHeader(context, variable->dtype, variable->shape, header)) {
      return takeError(context);
    }
    // The size of the variable has been checked against its stored bytes.
    Limits limits = files_->limits;
    limits.maxTensorBytes = UINT64_MAX;
    return createVariableTensor(header, std::move(values), limits);
  });
}

}  // namespace tensorproto
