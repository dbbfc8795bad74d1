// The input is parsed as a safetensors header, as a TensorFlow.js manifest, and as stored strings.
#include <numeric>

#include "fuzz/support/target.h"
#include "support/test_call_context.h"
#include "weights/decode.h"
#include "weights/safetensors.h"
#include "weights/tfjs_manifest.h"

namespace tensorproto::test::fuzz::weights_target {
namespace {

constexpr uint64_t kDataSize = 16;

void checkWeights(const weights::WeightIndex& index) {
  for (const weights::Weight& weight : index.weights) {
    if (weight.tensor.dtype == nullptr) continue;
    const uint32_t elementSize =
        weights::getStoredElementSize(*weight.tensor.dtype, weight.encoding.quantization);
    check(weight.size == weight.tensor.elementCount * elementSize, {weight.name});
  }
}

void checkSafetensors(std::string_view input) {
  TestCallContext call(input);
  weights::WeightIndex index;
  if (!weights::parseSafetensorsHeader(call.context, call.padded(), kDataSize, index)) {
    checkError(call.context.error);
    return;
  }
  checkWeights(index);
  for (const weights::Weight& weight : index.weights) {
    check(weight.offset + weight.size <= kDataSize, {weight.name});
  }
}

void checkManifest(std::string_view input) {
  TestCallContext call(input);
  if (!weights::isTfjsManifest(call.context, call.padded())) return;
  weights::WeightIndex index;
  if (!weights::parseTfjsManifest(call.context, call.padded(), index)) {
    checkError(call.context.error);
    return;
  }
  checkWeights(index);
  for (const weights::ShardPath& shard : index.shards) {
    check(!concat({"/", shard.path, "/"}).contains("/../") && shard.path[0] != '/', {shard.path});
  }
}

void runTarget(std::string_view input) {
  checkSafetensors(input);
  checkManifest(input);
  std::vector<uint32_t> lengths;
  const uint64_t end = weights::scanStringLengths(asBytes(input), input.size(), lengths);
  check(end == std::accumulate(lengths.begin(), lengths.end(), uint64_t{0}) +
                   (weights::kLengthPrefixSize * lengths.size()));
}

const Target kTarget("weights", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::weights_target
