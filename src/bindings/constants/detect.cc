#include <span>

#include "bindings/constants/printer.h"
#include "detect/file_probe.h"
#include "literals/guess.h"

namespace tensorproto::constants {
namespace {

void printNames(std::string_view name, std::span<const char* const> members) {
  printLine({"export const ", name, " = ["});
  for (const char* member : members) printLine({"  \"", member, "\","});
  printLine({"] as const;"});
}

const Section kDetection([] {
  printNumber("HEAD_BYTES", detect::kHeadSize);
  printNames("FILE_KINDS", detect::kFileKindNames);
  printNumber("GUESS_PREFIX_BYTES", literals::kGuessPrefixBytes);
  printNames("BYTE_LANGUAGES", literals::kLanguageNames);
});

}  // namespace
}  // namespace tensorproto::constants
