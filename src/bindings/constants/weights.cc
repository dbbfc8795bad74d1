#include "bindings/constants/printer.h"
#include "weights/decode.h"
#include "weights/tfjs_manifest.h"

namespace tensorproto::constants {
namespace {

const Section kWeights([] {
  printLine({"export const QUANTIZATIONS = ["});
  for (const char* name : weights::kQuantizationNames) printLine({"  \"", name, "\","});
  printLine({"] as const;"});
  printLine({"export const MISSING_SHARD_SIZE = ", static_cast<int>(weights::kMissingShard), ";"});
  printNumber("STRING_PREFIX_BYTES", weights::kLengthPrefixSize);
});

}  // namespace
}  // namespace tensorproto::constants
