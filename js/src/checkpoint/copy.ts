// An edited copy of a set of variables: planned and validated first, and then streamed.
import { pickLimits } from "../base/options.js";
import { TrackableObjectGraph } from "../generated/messages.js";
import { liftDefaultLimits, prepareTensor } from "../interchange/prepared-tensor.js";
import { decodeTensor } from "../tensor/decode.js";
import type { Dtype } from "../tensor/dtypes.js";
import { toTensorProto } from "../tensor/encode.js";
import type { TensorEntry } from "../tensor/entry.js";
import { getElementCount } from "../tensor/facts.js";
import { isNumberDtype } from "../tensor/normalize.js";
import { getElementSize } from "../tensor/read-chunks.js";
import { VARIABLE_SUFFIX } from "../tensor/select.js";
import type { TensorInit } from "../tensor/types.js";
import type { BundleWriter } from "./bundle-writer.js";
import { editObjectGraph, inferObjectGraph, type KeyChange } from "./edit-object-graph.js";
import { type PlannedVariable, planEdits } from "./edit-plan.js";
import { isObjectGraph, OBJECT_GRAPH_KEY, readObjectGraph } from "./object-graph.js";
import { MAX_UNCHUNKED_ELEMENTS, readSegments } from "./write.js";
import type { CheckpointEdits, CopyCheckpointOptions } from "./write-types.js";

export interface CopyPlan {
  readonly variables: readonly PlannedVariable[];
  readonly keyChanges: readonly KeyChange[];
  /** The object graph of the source, and the serialized one of the copy. */
  readonly sourceGraph: TrackableObjectGraph | undefined;
  readonly graphBytes: Uint8Array | undefined;
  /** The key of each node of `sourceGraph` that is dropped, by id. */
  readonly droppedNodes: ReadonlyMap<number, string>;
}

/** A model's loader follows the paths that its own graph has, so `isModel` adds no others. */
export async function planCopy(
  entries: readonly TensorEntry[],
  edits: CheckpointEdits,
  { isModel }: { isModel: boolean },
): Promise<CopyPlan> {
  const graphEntry = entries.find(isObjectGraph);
  const sources = entries.filter((entry) => entry !== graphEntry);
  const keys = sources.map(({ name }) => name);
  // An export to safetensors has the keys of a graph, but cannot hold the graph.
  const sourceGraph = graphEntry ? await readObjectGraph(graphEntry) : inferObjectGraph(keys);
  const keepsGraph = sourceGraph !== undefined && !edits.drop?.includes(OBJECT_GRAPH_KEY);
  const variables = planEdits(sources, edits, sourceGraph, keepsGraph);
  const keyChanges = variables
    .filter(({ entry, key, newVariableName }) => key !== entry.name || newVariableName)
    .map(({ entry, key, newVariableName }) => ({
      oldKey: entry.name,
      newKey: key,
      newVariableName,
    }));
  const plan = { variables, keyChanges, sourceGraph };
  if (!keepsGraph) return { ...plan, graphBytes: undefined, droppedNodes: new Map() };

  const limits = liftDefaultLimits(undefined);
  const graph = TrackableObjectGraph.clone(sourceGraph, limits);
  const changes = [...keyChanges, ...listAbsentVariables(graph, keys)];
  const droppedNodes = editObjectGraph(graph, keys, changes, { addsPaths: !isModel });
  return { ...plan, graphBytes: TrackableObjectGraph.encode(graph, limits), droppedNodes };
}

/** An archive may have the graph of a checkpoint and only some of its variables. */
function listAbsentVariables(
  { nodes }: TrackableObjectGraph,
  keys: readonly string[],
): KeyChange[] {
  const keySet = new Set(keys);
  return nodes
    .flatMap(({ attributes }) => attributes.map(({ checkpointKey }) => checkpointKey))
    .filter((key) => key.endsWith(VARIABLE_SUFFIX) && !keySet.has(key))
    .map((oldKey) => ({ oldKey, newKey: undefined }));
}

/** Counts the numbers, since the size of strings is known only once they are read. */
export function estimateCopySize({ variables, graphBytes }: CopyPlan): number {
  return variables.reduce((sum, { entry, key, dtype, replacement }) => {
    if (key === undefined || !isNumberDtype(dtype)) return sum;
    return sum + getElementCount((replacement ?? entry).shape) * getElementSize(dtype, true);
  }, graphBytes?.length ?? 0);
}

export async function writeCopy(
  writer: BundleWriter,
  { variables, graphBytes }: CopyPlan,
  options: CopyCheckpointOptions,
): Promise<void> {
  const readOptions = { ...pickLimits(options), signal: options.signal };
  const bitsOptions = { ...readOptions, bits: true };
  for (const { entry, key, dtype, replacement } of variables) {
    if (key === undefined) continue;
    const isSmallCopy =
      dtype === entry.dtype && getElementCount(entry.shape) <= MAX_UNCHUNKED_ELEMENTS;
    if (replacement || isSmallCopy || !isNumberDtype(dtype)) {
      await writer.addTensor(
        key,
        replacement ?? prepareTensor(await entry.read(bitsOptions), undefined),
      );
      continue;
    }
    const segments =
      dtype === entry.dtype
        ? readSegments(entry, bitsOptions)
        : readSegments(entry, readOptions, (chunk) => castChunk(chunk, dtype));
    await writer.addNumbers(key, dtype, entry.shape, segments);
  }
  if (!graphBytes) return;
  const graph = prepareTensor({ dtype: "string", shape: [], data: [graphBytes] }, undefined);
  await writer.addTensor(OBJECT_GRAPH_KEY, graph);
}

function castChunk(chunk: TensorInit, dtype: Dtype): TensorInit {
  const proto = toTensorProto({ ...chunk, dtype } as TensorInit);
  return decodeTensor(proto, { bits: true, copy: false });
}

export function listEditedKeys({ variables }: CopyPlan) {
  const listKeys = (isEdited: (variable: PlannedVariable) => boolean) =>
    variables.filter(isEdited).map(({ entry }) => entry.name);
  return {
    dropped: listKeys(({ key }) => key === undefined),
    renamed: listKeys(({ key, entry }) => key !== undefined && key !== entry.name),
    cast: listKeys(({ key, dtype, entry }) => key !== undefined && dtype !== entry.dtype),
    replaced: listKeys(({ key, replacement }) => key !== undefined && replacement !== undefined),
  };
}
