// libFuzzer's entry points. TENSORPROTO_FUZZ_TARGET names the target.
#include <cstdlib>

#include "fuzz/support/target.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const auto run = [] {
    const char* name = std::getenv("TENSORPROTO_FUZZ_TARGET");
    tensorproto::test::fuzz::check(name != nullptr, {"set TENSORPROTO_FUZZ_TARGET"});
    return tensorproto::test::fuzz::getTargets().at(name);
  }();
  run({data, size});
  return 0;
}
