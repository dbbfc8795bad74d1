// Checks of TensorFlow Serving's configs.
import { formatValue } from "../base/errors.js";
import type { BatchingParameters, ModelConfig, ModelConfigList } from "../generated/messages.js";
import { type FileNode, getFieldPath, type MessageNode, type Problem } from "./types.js";

export const MAX_WARMUP_RECORDS = 1000;
const DEFAULT_MAX_BATCH_SIZE = 1000n;

export function* checkModelPlatform(node: MessageNode<ModelConfig>): Iterable<Problem> {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Serving still reads model_type
  const { name, modelPlatform, modelType } = node.message;
  const path = getFieldPath(node, "model_platform");
  const typePath = getFieldPath(node, "model_type");
  const subject = `model ${formatValue(name)}`;
  const fix = 'set model_platform: "tensorflow"';
  const edits = [{ path, value: "tensorflow" }];
  if (modelType === "MODEL_TYPE_UNSPECIFIED") {
    if (modelPlatform === "") {
      yield {
        path,
        reason: `${subject} has no model_platform, which Serving requires`,
        fix,
        edits,
      };
    } else if (modelPlatform !== "tensorflow" && modelPlatform.toLowerCase() === "tensorflow") {
      const reason = `${subject} has the platform "${modelPlatform}", but platforms are case-sensitive`;
      yield { path, reason, fix, edits };
    }
  } else if (modelPlatform !== "") {
    const reason = `${subject} has both model_type and model_platform, which Serving rejects`;
    yield { path: typePath, reason, fix: "delete model_type", edits: [{ path: typePath }] };
  } else if (modelType !== "TENSORFLOW") {
    const reason = `${subject} has the model_type ${modelType}, which Serving rejects`;
    yield { path: typePath, reason, fix: "replace it with model_platform" };
  }
}

export function* checkModelNames(node: MessageNode<ModelConfigList>): Iterable<Problem> {
  const names = new Set<string>();
  for (const [index, { name }] of node.message.config.entries()) {
    if (names.has(name)) {
      yield {
        path: getFieldPath(node, `config[${index}].name`),
        reason: `model ${formatValue(name)} is listed more than once, which Serving rejects`,
        fix: "rename one; for several versions of one model, use model_version_policy",
      };
    }
    names.add(name);
  }
}

export function* checkBasePath(node: MessageNode<ModelConfig>): Iterable<Problem> {
  const { name, basePath } = node.message;
  // A template's variable, such as ${MODEL_DIRECTORY}, may expand to an absolute path.
  if (/^([/\\$%{<]|[A-Za-z][\w.+-]*:)/.test(basePath)) return;
  yield {
    path: getFieldPath(node, "base_path"),
    reason: `model ${formatValue(name)} has the base_path ${formatValue(basePath)}; Serving requires an absolute path or a URI`,
    fix: "give the absolute path of the directory that holds the numbered versions",
  };
}

export function* checkBatchSizes(node: MessageNode<BatchingParameters>): Iterable<Problem> {
  const { allowedBatchSizes: sizes, maxBatchSize, maxExecutionBatchSize } = node.message;
  const maxSize = maxBatchSize?.value ?? DEFAULT_MAX_BATCH_SIZE;
  const maxSizeText = `max_batch_size is ${maxSize}${maxBatchSize ? "" : " by default"}`;
  const isSplitting = node.message.enableLargeBatchSplitting?.value === true;
  const executionSize = isSplitting ? maxExecutionBatchSize?.value : undefined;
  const createProblem = (name: string, value: bigint, reason: string): Problem => {
    const path = getFieldPath(node, `${name}.value`);
    return { path, reason, fix: `set ${name} to ${value}`, edits: [{ path, value }] };
  };

  const index = sizes.findIndex((size, i) => i > 0 && size <= sizes[i - 1]);
  const lastSize = sizes.at(-1);
  if (index >= 0) {
    const value = [...new Set(sizes.toSorted())];
    yield {
      path: getFieldPath(node, `allowed_batch_sizes[${index}]`),
      reason: `allowed_batch_sizes must increase, but ${sizes[index]} follows ${sizes[index - 1]}`,
      fix: "sort the sizes, without duplicates",
      edits: [{ path: getFieldPath(node, "allowed_batch_sizes"), value }],
    };
  } else if (lastSize !== undefined && lastSize !== maxSize) {
    // The model server requires this with large batch splitting too.
    const reason = `${maxSizeText}, but the last of allowed_batch_sizes is ${lastSize}, which Serving rejects`;
    yield createProblem("max_batch_size", lastSize, reason);
  } else if (executionSize !== undefined && executionSize > maxSize) {
    const reason = `max_execution_batch_size is ${executionSize}, but ${maxSizeText}, which must not be lower`;
    yield createProblem("max_execution_batch_size", maxSize, reason);
  }
}

export function* checkBatchingRanges(node: MessageNode<BatchingParameters>): Iterable<Problem> {
  const { message } = node;
  for (const [name, wrapper, minValue] of [
    ["max_batch_size", message.maxBatchSize, 1n],
    ["batch_timeout_micros", message.batchTimeoutMicros, 0n],
    ["max_enqueued_batches", message.maxEnqueuedBatches, 1n],
    ["num_batch_threads", message.numBatchThreads, 1n],
  ] as const) {
    if (wrapper === undefined || wrapper.value >= minValue) continue;
    const path = getFieldPath(node, name);
    const reason = `${name} is ${wrapper.value}; expected at least ${minValue}`;
    yield { path, reason, fix: "delete it to use the default", edits: [{ path }] };
  }
}

export function* checkWarmupFile({ warmup }: FileNode): Iterable<Problem> {
  if (!warmup) return;
  const { assetPath, actual, recordCount } = warmup;
  const location = assetPath === undefined ? {} : { file: assetPath };
  if (actual !== undefined) {
    yield {
      ...location,
      reason: `the warm-up file is ${actual}; Serving requires uncompressed PredictionLog records`,
      fix: "wrap each request in a PredictionLog, and write those to a TFRecord file",
    };
  } else if (recordCount > MAX_WARMUP_RECORDS) {
    yield {
      ...location,
      reason: `the warm-up file has more than ${MAX_WARMUP_RECORDS} records, which Serving rejects`,
      fix: `keep at most ${MAX_WARMUP_RECORDS}`,
    };
  }
}
