// Runs each fuzz target on its seeds and past findings, without libFuzzer.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/support/target.h"

namespace tensorproto::test::fuzz {
namespace {

TEST(Fuzz, EveryTargetPassesItsSeedsAndFindings) {
  const std::filesystem::path seeds = TENSORPROTO_FUZZ_SEEDS;
  for (const auto& directory : std::filesystem::directory_iterator(seeds)) {
    EXPECT_TRUE(getTargets().contains(directory.path().filename())) << directory;
  }
  for (const auto& [name, run] : getTargets()) {
    EXPECT_FALSE(std::filesystem::is_empty(seeds / name)) << name;
    for (const auto& file : std::filesystem::directory_iterator(seeds / name)) {
      std::ostringstream input;
      input << std::ifstream(file.path(), std::ios::binary).rdbuf();
      EXPECT_NO_THROW(run(input.view())) << file;
    }
  }
}

}  // namespace
}  // namespace tensorproto::test::fuzz
