#include "detect/priors.h"

#include <algorithm>
#include <span>
#include <string>

#include "schema/schema.h"
#include "text/lexer.h"

namespace tensorproto::detect {
namespace {

struct Prior {
  // The full name, without a "tensorflow." prefix.
  std::string_view type;
  uint8_t asFile;
  uint8_t asRecords;
  // The number of a field that real messages always have, or 0. If absent, the prior is minimal.
  uint8_t expectedField = 0;
  // Part of the name that such a file usually has, in lower-case letters.
  std::string_view usualName = {};
  // The number of a field that each outermost message of a real file has, or 0.
  uint8_t expectedChildField = 0;
};

// Every prior is less than the cost of a known field becoming unknown, so the better match wins.
constexpr Prior kPriors[] = {
    {"TensorProto", 12, 8, 1, "tensor"},
    {"GraphDef", 11, 2, 1, "graph"},
    {"SavedModel", 11, 0, 2},
    {"ConfigProto", 11, 0, 0, "config"},
    {"Example", 10, 12, 1},
    {"MetaGraphDef", 9, 0, 2, "meta"},
    {"RunOptions", 9, 0},
    {"SequenceExample", 8, 10, 2},
    {"serving.PredictRequest", 9, 6, 2, "request"},
    {"serving.PredictResponse", 8, 4, 1, "response"},
    {"serving.ModelServerConfig", 8, 0, 0, "modelsconfig"},
    {"RewriterConfig", 7, 0, 0, "rewrite"},
    {"RunMetadata", 7, 0, 0, "runmeta"},
    {"Event", 6, 11, 1},
    {"serving.PredictionLog", 6, 9, 0, "warmup"},
    {"OpList", 6, 0, 1, "ops"},
    {"CheckpointState", 6, 0, 1, "checkpoint"},
    {"FingerprintDef", 6, 0, 0, "fingerprint"},
    {"third_party.tensorflow.python.keras.protobuf.SavedMetadata", 6, 0, 1, "kerasmetadata"},
    {"GPUOptions", 5, 0},
    {"Summary", 5, 2, 1},
    {"serving.BatchingParameters", 5, 0, 0, "batching"},
    {"serving.MonitoringConfig", 4, 0, 0, "monitoring"},
    {"serving.PlatformConfigMap", 4, 0, 0, "platform"},
    {"serving.SessionBundleConfig", 4, 0},
    {"serving.SSLConfig", 3, 0, 0, "ssl"},
    {"serving.ClassificationRequest", 4, 2, 2},
    {"serving.ClassificationResponse", 4, 0, 1},
    {"serving.RegressionRequest", 3, 2, 2},
    {"serving.RegressionResponse", 3, 0, 1},
    {"serving.MultiInferenceRequest", 3, 2, 1},
    {"serving.MultiInferenceResponse", 3, 0, 1},
    {"serving.GetModelMetadataRequest", 2, 0, 2},
    {"serving.GetModelMetadataResponse", 3, 0, 2},
    {"serving.GetModelStatusRequest", 2, 0},
    {"serving.GetModelStatusResponse", 3, 0},
    {"serving.ReloadConfigRequest", 2, 0},
    {"serving.ExampleListWithContext", 2, 6, 1, "elwc"},
    {"NodeDef", 4, 0, 2},
    {"FunctionDef", 3, 0, 1},
    {"FunctionDefLibrary", 3, 0},
    {"SignatureDef", 3, 0},
    {"TensorShapeProto", 3, 0, 0, "shape"},
    {"AttrValue", 2, 0},
    {"SaverDef", 2, 0},
    {"ServerDef", 3, 0, 1},
    {"ClusterDef", 3, 0},
    {"StepStats", 3, 0},
    {"GraphDebugInfo", 3, 0, 0, "debuginfo"},
    {"TrackableObjectGraph", 3, 0},
    {"CallableOptions", 2, 0},
    {"GraphOptions", 2, 0},
};

constexpr Prior kEcosystemPriors[] = {
    {"object_detection.protos.TrainEvalPipelineConfig", 7, 0, 0, "pipeline"},
    {"object_detection.protos.StringIntLabelMap", 7, 0, 1, "labelmap", 2},
    {"object_detection.protos.DetectionModel", 2, 0},
    {"object_detection.protos.TrainConfig", 2, 0},
    {"object_detection.protos.EvalConfig", 2, 0},
    {"object_detection.protos.InputReader", 2, 0},
    {"metadata.v0.Schema", 6, 0, 1, "schema"},
    {"metadata.v0.DatasetFeatureStatisticsList", 5, 4, 1, "stat"},
    {"metadata.v0.Anomalies", 4, 0, 0, "anomal"},
    {"profiler.XSpace", 5, 0, 0, "xplane"},
    {"tensorboard.hparams.HParamsPluginData", 2, 0},
};

const Prior* findPrior(const MessageType& type, std::span<const Prior> priors) {
  constexpr std::string_view kPackage = "tensorflow.";
  const std::string_view name =
      type.fullName.substr(type.fullName.starts_with(kPackage) ? kPackage.size() : 0);
  const auto found = std::ranges::find(priors, name, &Prior::type);
  return found == priors.end() ? nullptr : &*found;
}

const Prior* findPrior(const MessageType& type) {
  const Prior* prior = findPrior(type, kPriors);
  return prior != nullptr ? prior : findPrior(type, kEcosystemPriors);
}

std::string toLowerCaseLetters(std::string_view text) {
  std::string letters;
  for (const char c : text) {
    if (c != '_' && isLetter(c)) letters += static_cast<char>(c | 0x20);
  }
  return letters;
}

std::string normalizeFileName(std::string_view path) {
  return toLowerCaseLetters(path.substr(path.find_last_of("/\\") + 1));
}

}  // namespace

bool isEcosystemFileType(const MessageType& type) {
  return findPrior(type, kEcosystemPriors) != nullptr;
}

bool isEcosystemFileName(std::string_view path) {
  const std::string name = normalizeFileName(path);
  return std::ranges::any_of(kEcosystemPriors, [&](const Prior& prior) {
    return !prior.usualName.empty() && name.contains(prior.usualName);
  });
}

int getBuiltinPrior(const MessageType& type, const MatchScore& score, Container container) {
  const Prior* prior = findPrior(type);
  if (prior == nullptr) return 0;
  const int weight = container == Container::kFile ? prior->asFile : prior->asRecords;
  if (!lacksExpectedField(type, score)) return weight;
  return std::min(weight, score.isTruncated() ? weight / 2 : 1);
}

bool lacksExpectedField(const MessageType& type, const MatchScore& score) {
  const Prior* prior = findPrior(type);
  return prior != nullptr && prior->expectedField != 0 &&
         (score.rootFields >> prior->expectedField & 1) == 0;
}

bool lacksExpectedChildField(const MessageType& type, const MatchScore& score) {
  const Prior* prior = findPrior(type, kEcosystemPriors);
  return prior != nullptr && prior->expectedChildField != 0 &&
         (score.commonChildFields >> prior->expectedChildField & 1) == 0;
}

int getUserPrior(const MessageType& type) {
  // Both are above every built-in type: whoever passes a schema expects one of its types.
  for (const MessageType* other : type.schema->messages()) {
    const bool isFieldType =
        std::ranges::find(other->fields, &type, &Field::message) != other->fields.end();
    if (isFieldType && other != &type) return 13;
  }
  return 14;
}

size_t scoreFileName(const MessageType& type, std::string_view path) {
  const std::string name = normalizeFileName(path);
  const std::string ownName = toLowerCaseLetters(getShortName(type.fullName));
  if (name.contains(ownName)) return ownName.size();
  const Prior* prior = findPrior(type);
  return prior != nullptr && name.contains(prior->usualName) ? prior->usualName.size() : 0;
}

}  // namespace tensorproto::detect
