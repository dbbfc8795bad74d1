// Selects the tensors of a file that are a model's weights.
import { isObjectGraph, readObjectGraph } from "../checkpoint/object-graph.js";
import { createOptimizerStateTest } from "../checkpoint/optimizer-state.js";
import { isFloatDtype } from "../diff/diff-tensors.js";
import { GraphDef, MetaGraphDef, SavedModel } from "../generated/messages.js";
import type { TaskOptions } from "../io/types.js";
import type { TensorEntry } from "../tensor/entry.js";
import { isNumberDtype } from "../tensor/normalize.js";
import { isKerasCopy } from "../tensor/select.js";
import { checkOptions } from "../wasm/check-options.js";
import { requireOpenedFile } from "./opened.js";
import { INDEX_PATH, throwMissingFilesError } from "./saved-model.js";
import type { OpenedFile } from "./types.js";

/** The bookkeeping of `tf.train.Checkpoint` and of an Estimator. */
const COUNTER_KEY = /^(save_counter\/\.ATTRIBUTES\/VARIABLE_VALUE|global_step)$/;

/**
 * Lists the variables of numbers, without optimizer state, counters and duplicates. For a frozen
 * graph, it lists the constants of floats that are not scalars.
 */
export async function listWeights(
  source: OpenedFile,
  options?: Pick<TaskOptions, "signal">,
): Promise<TensorEntry[]> {
  requireOpenedFile(source);
  const signal = checkOptions(options)?.signal;
  const file = (source.kind === "message" && (await source.openModel?.())) || source;
  if (file.kind === "savedModel" && file.missingFiles.includes(INDEX_PATH)) {
    throwMissingFilesError([INDEX_PATH]);
  }
  const entries = await Array.fromAsync(file.tensors({ signal, variableNames: true }));
  const variables = entries.filter(({ kind }) => kind === "variable");
  if (variables.length === 0) {
    const isGraph = [GraphDef, MetaGraphDef, SavedModel].some(
      (each) => each.typeName === file.type,
    );
    return entries.filter(
      ({ kind, dtype, shape }) =>
        isGraph && kind === "constant" && isFloatDtype(dtype) && shape.length > 0,
    );
  }
  const graphEntry = entries.find(isObjectGraph);
  const isOptimizerState = createOptimizerStateTest(
    variables.map(({ name }) => name),
    graphEntry && (await readObjectGraph(graphEntry, signal)),
  );
  const weights = variables.filter(
    ({ name, dtype }) => isNumberDtype(dtype) && !COUNTER_KEY.test(name) && !isOptimizerState(name),
  );
  const originals = weights.filter((entry) => !isKerasCopy(entry));
  const originalNames = new Set(originals.map(({ variableName }) => variableName));
  return weights.filter((entry) => !isKerasCopy(entry) || !originalNames.has(entry.variableName));
}
