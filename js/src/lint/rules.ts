import * as detection from "./object-detection.js";
import * as serving from "./serving.js";
import * as session from "./session-config.js";
import * as text from "./text.js";
import type { LintRule, Rule } from "./types.js";

export const RULES: readonly Rule[] = [
  {
    id: "visible-device-list",
    summary: "`visible_device_list` has a negative, repeated or malformed id",
    source: "xla/tsl/framework/device_id_utils.cc",
    messages: { "tensorflow.GPUOptions": session.checkVisibleDeviceList },
  },
  {
    id: "memory-fraction",
    summary: "The GPU memory fraction is negative, above 10, or set beside virtual devices",
    source: "tensorflow/core/common_runtime/gpu/gpu_device.cc",
    messages: { "tensorflow.GPUOptions": session.checkMemoryFraction },
  },
  {
    id: "virtual-devices",
    summary: "Virtual device lists disagree with each other or with the number of GPUs",
    source: "tensorflow/core/common_runtime/gpu/gpu_device.cc",
    messages: { "tensorflow.GPUOptions": session.checkVirtualDevices },
  },
  {
    id: "allocator-type",
    summary: "`allocator_type` is neither empty nor `BFC`",
    source: "tensorflow/core/common_runtime/gpu/gpu_process_state.cc",
    messages: { "tensorflow.GPUOptions": session.checkAllocatorType },
  },
  {
    id: "device-type",
    summary: "A key of `device_count` is not in upper case",
    source: "tensorflow/core/common_runtime/gpu/gpu_device.cc",
    messages: { "tensorflow.ConfigProto": session.checkDeviceTypes },
  },
  {
    id: "unknown-optimizer",
    summary: "`optimizers` has a name that Grappler skips",
    source: "tensorflow/core/grappler/optimizers/meta_optimizer.cc",
    messages: { "tensorflow.RewriterConfig": session.checkOptimizerNames },
  },
  {
    id: "ignored-field",
    summary: "A field is set that current TensorFlow does not read",
    source: "tensorflow/core/protobuf/config.proto",
    messages: {
      "tensorflow.ConfigProto": session.checkIgnoredFields,
      "tensorflow.ConfigProto.Experimental": session.checkIgnoredFields,
      "tensorflow.GPUOptions": session.checkIgnoredFields,
      "tensorflow.GraphOptions": session.checkIgnoredFields,
      "tensorflow.RunOptions": session.checkIgnoredFields,
    },
  },
  {
    id: "model-platform",
    summary: "A model has no `model_platform`, or has `model_type` too",
    source: "tensorflow_serving/model_servers/server_core.cc",
    messages: { "tensorflow.serving.ModelConfig": serving.checkModelPlatform },
  },
  {
    id: "duplicate-model-name",
    summary: "Two models have the same name",
    source: "tensorflow_serving/model_servers/server_core.cc",
    messages: { "tensorflow.serving.ModelConfigList": serving.checkModelNames },
  },
  {
    id: "relative-base-path",
    summary: "A model's `base_path` is neither absolute nor a URI",
    source: "tensorflow_serving/model_servers/server_core.cc",
    messages: { "tensorflow.serving.ModelConfig": serving.checkBasePath },
  },
  {
    id: "batch-sizes",
    summary: "`allowed_batch_sizes` does not increase, or disagrees with the maximum sizes",
    source: "tensorflow_serving/servables/tensorflow/bundle_factory_util.cc",
    messages: { "tensorflow.serving.BatchingParameters": serving.checkBatchSizes },
  },
  {
    id: "batching-range",
    summary: "A batching parameter is below its minimum",
    source: "tensorflow/core/kernels/batching_util/shared_batch_scheduler.h",
    messages: { "tensorflow.serving.BatchingParameters": serving.checkBatchingRanges },
  },
  {
    id: "warmup-file",
    summary: "`tf_serving_warmup_requests` is not up to 1,000 uncompressed PredictionLog records",
    source: "tensorflow_serving/servables/tensorflow/saved_model_warmup_util.cc",
    checkFile: serving.checkWarmupFile,
  },
  {
    id: "placeholder-path",
    summary: "A path still has `PATH_TO_BE_CONFIGURED`",
    source: "object_detection/samples/configs",
    checkString: detection.checkPlaceholder,
  },
  {
    id: "label-id",
    summary: "A label's id is negative, missing, or 0 without the name `background`",
    source: "object_detection/utils/label_map_util.py",
    messages: { "object_detection.protos.StringIntLabelMap": detection.checkLabelIds },
  },
  {
    id: "duplicate-label-id",
    summary: "Two labels have the same id",
    source: "object_detection/utils/label_map_util.py",
    messages: { "object_detection.protos.StringIntLabelMap": detection.checkDuplicateLabelIds },
  },
  {
    id: "num-classes",
    summary: "`num_classes` differs from the highest id of the label map",
    source: "object_detection/utils/label_map_util.py",
    messages: { "object_detection.protos.DetectionModel": detection.checkClassCount },
  },
  {
    id: "learning-rate-schedule",
    summary: "A warm-up is longer than its schedule, or a schedule's steps do not increase",
    source: "object_detection/utils/learning_schedules.py",
    messages: { "object_detection.protos.LearningRate": detection.checkLearningRate },
  },
  {
    id: "byte-order-mark",
    summary: "The text starts with a byte order mark",
    source: "google/protobuf/text_format.py",
    checkFile: text.checkByteOrderMark,
  },
  {
    id: "windows-path",
    summary: "The backslashes of a Windows path became control characters",
    source: "google/protobuf/text_encoding.py",
    checkString: text.checkWindowsPath,
  },
];

export function listLintRules(): LintRule[] {
  return RULES.map(({ id, summary, source }) => ({ id, summary, source }));
}
