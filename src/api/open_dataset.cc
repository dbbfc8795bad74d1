#include <glob.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "api/call.h"
#include "base/utf8.h"
#include "tensorproto/dataset.h"

namespace tensorproto {
namespace api {
namespace {

using Paths = std::vector<std::filesystem::path>;

constexpr std::string_view kDigits = "0123456789";

// A path of the form PREFIX-00003-of-00016SUFFIX.
struct ShardName {
  std::string prefix;
  std::string countDigits;
  size_t indexWidth = 0;
  uint32_t index = 0;
  uint32_t count = 0;
};

bool parseShardNumber(std::string_view digits, uint32_t& number) {
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc() && end == digits.end();
}

std::optional<ShardName> parseShardName(const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  const size_t separator = name.rfind("-of-");
  if (separator == std::string::npos || separator == 0) return std::nullopt;
  const size_t indexStart = name.find_last_not_of(kDigits, separator - 1) + 1;
  const std::string_view rest = std::string_view(name).substr(separator + 4);
  ShardName shard{.prefix = (path.parent_path() / name.substr(0, indexStart)).string(),
                  .countDigits = std::string(rest.substr(0, rest.find_first_not_of(kDigits))),
                  .indexWidth = separator - indexStart};
  const bool isValid = parseShardNumber(name.substr(indexStart, shard.indexWidth), shard.index) &&
                       parseShardNumber(shard.countDigits, shard.count);
  return isValid ? std::optional(shard) : std::nullopt;
}

std::string quotePath(const std::filesystem::path& path) {
  return concat({"\"", sanitizeText(path.string(), 1000), "\""});
}

// Whether `path` is one of the files that writers put beside the shards.
bool isSidecar(const std::filesystem::path& path) {
  static const std::set<std::filesystem::path> kExtensions = {".crc", ".json", ".md", ".txt"};
  const std::string name = path.filename().string();
  return name.starts_with('.') || name.starts_with('_') || kExtensions.contains(path.extension());
}

// Returns what the shards of one split have in common: the name without digits or compression.
std::string getSplitPattern(const std::filesystem::path& path) {
  static const std::set<std::filesystem::path> kExtensions = {".deflate", ".gz", ".snappy",
                                                              ".zlib"};
  std::string name = (kExtensions.contains(path.extension()) ? path.stem() : path.filename());
  std::erase_if(name, [](char c) { return kDigits.contains(c); });
  return name;
}

Paths listShardFiles(const std::filesystem::path& directory) {
  Paths paths;
  for (const auto& entry : std::filesystem::directory_iterator(directory / ".")) {
    if (!isSidecar(entry.path())) paths.push_back(directory / entry.path().filename());
  }
  return paths;
}

Paths expandGlob(const std::string& pattern) {
  glob_t matches{};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only GLOB_TILDE makes it unsafe.
  glob(pattern.c_str(), 0, nullptr, &matches);
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&matches, globfree);
  Paths paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  std::erase_if(paths, isSidecar);
  return paths;
}

Paths expandPattern(const std::string& pattern) {
  const size_t at = pattern.rfind('@');
  uint32_t count = 0;
  if (at == std::string::npos || !parseShardNumber(pattern.substr(at + 1), count)) {
    return expandGlob(pattern);
  }
  const std::string prefix = pattern.substr(0, at) + '-';
  Paths paths = expandGlob(prefix + "*-of-*");
  std::erase_if(paths, [&](const std::filesystem::path& path) {
    const std::optional name = parseShardName(path);
    return !name || name->prefix != prefix || name->count != count;
  });
  return paths;
}

// A shard that exists but was not selected is no gap, so a glob can select a subset.
Result<void> checkNumbering(const Paths& paths) {
  std::set<std::pair<std::string, uint32_t>> checkedSets;
  for (const std::filesystem::path& path : paths) {
    const std::optional name = parseShardName(path);
    if (!name || !checkedSets.emplace(name->prefix, name->count).second) continue;
    std::set<uint32_t> indices;
    for (const auto& sibling : listShardFiles(path.has_parent_path() ? path.parent_path() : ".")) {
      const std::optional other = parseShardName(path.parent_path() / sibling.filename());
      if (!other || other->prefix != name->prefix || other->count != name->count) continue;
      if (indices.insert(other->index).second) continue;
      return createError(kInvalidArgument, {"shard ", other->index, " occurs twice, once as ",
                                            quotePath(sibling), "; list the shards to read"});
    }
    // Some writers count from 1.
    uint32_t index = indices.contains(name->count) && !indices.contains(0) ? 1 : 0;
    if (indices.size() >= name->count) continue;
    while (indices.contains(index)) ++index;
    std::string digits = std::to_string(index);
    digits.insert(0, std::max(name->indexWidth, digits.size()) - digits.size(), '0');
    const std::string missing = concat({name->prefix, digits, "-of-", name->countDigits});
    return createError(kUnreadableFile, {"shard ", quotePath(missing), " is missing"});
  }
  return {};
}

Result<Paths> findShards(const std::filesystem::path& source) {
  const bool isDirectory = std::filesystem::is_directory(source);
  if (!isDirectory && std::filesystem::exists(source)) return Paths{source};
  Paths paths = isDirectory ? listShardFiles(source) : expandPattern(source.string());
  if (paths.empty()) return createError(kUnreadableFile, {"no shard matches ", quotePath(source)});
  std::ranges::sort(paths);
  for (const std::filesystem::path& path : paths) {
    if (!isDirectory || getSplitPattern(path) == getSplitPattern(paths.front())) continue;
    return createError(kInvalidArgument,
                       {quotePath(paths.front()), " and ", quotePath(path),
                        " are not shards of one split; select the shards with a glob"});
  }
  return checkNumbering(paths).transform([&] { return std::move(paths); });
}

}  // namespace
}  // namespace api

using namespace api;

Result<Dataset> openDataset(const std::filesystem::path& source, RecordReaderOptions options) {
  return catchOutOfMemory([&] -> Result<Dataset> {
    try {
      return findShards(source).transform(
          [&](Paths paths) { return Dataset(std::move(paths), std::move(options)); });
    } catch (const std::filesystem::filesystem_error& error) {
      return createError(kUnreadableFile,
                         {"cannot read ", quotePath(source), ": ", error.code().message()});
    }
  });
}

}  // namespace tensorproto
