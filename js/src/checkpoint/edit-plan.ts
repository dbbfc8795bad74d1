// Resolves the edits of a copy against the variables of its source.
import {
  requireIterable,
  requireString,
  throwArgumentError,
  throwOptionError,
} from "../base/arguments.js";
import { addErrorContext } from "../base/error-context.js";
import { formatName, formatValue, getTypeTag, TensorProtoError } from "../base/errors.js";
import { isFloatDtype } from "../diff/diff-tensors.js";
import type { TrackableObjectGraph } from "../generated/messages.js";
import {
  liftDefaultLimits,
  type PreparedTensor,
  prepareTensor,
} from "../interchange/prepared-tensor.js";
import { type Dtype, dtypes } from "../tensor/dtypes.js";
import type { TensorEntry } from "../tensor/entry.js";
import { getComponentCount, isNumberDtype, normalizeTensor } from "../tensor/normalize.js";
import { isKerasCopy, matchTensors, VARIABLE_SUFFIX } from "../tensor/select.js";
import type { TensorInit } from "../tensor/types.js";
import { runCall } from "../wasm/instance.js";
import { formatSuggestion } from "../wasm/transfer.js";
import { throwEditError } from "./edit-object-graph.js";
import { OBJECT_GRAPH_KEY } from "./object-graph.js";
import { createOptimizerStateTest } from "./optimizer-state.js";
import { CHECKPOINT_FORMAT } from "./write.js";
import type { CheckpointEdits } from "./write-types.js";

export interface PlannedVariable {
  readonly entry: TensorEntry;
  /** `undefined` if the variable is dropped. */
  key: string | undefined;
  newVariableName?: string;
  dtype: Dtype | undefined;
  replacement?: PreparedTensor;
}

const EDIT_TYPES = {
  drop: "Array",
  stripOptimizer: "Boolean",
  rename: "Object",
  cast: "Object",
  replace: "Object",
  allowShapeChange: "Boolean",
} satisfies Record<keyof CheckpointEdits, string>;

export function checkEdits(edits: CheckpointEdits): CheckpointEdits {
  if (getTypeTag(edits) !== "Object") throwArgumentError("an object of edits", edits);
  for (const [name, value] of Object.entries(edits)) {
    if (!Object.hasOwn(EDIT_TYPES, name)) {
      const suggestion = suggestName(name, Object.keys(EDIT_TYPES));
      throw new TensorProtoError(
        "INVALID_ARGUMENT",
        `unknown edit ${formatValue(name)}${suggestion}`,
      );
    }
    const type = EDIT_TYPES[name as keyof CheckpointEdits];
    if (value === undefined || getTypeTag(value) === type) continue;
    throwOptionError(
      `${name} must be ${type === "Boolean" ? "a" : "an"} ${type.toLowerCase()}`,
      value,
    );
  }
  return edits;
}

function suggestName(name: string, candidates: readonly string[]): string {
  return runCall(undefined, () => formatSuggestion(name, candidates));
}

/** Every pattern refers to the names in the source. `keepsGraph` is false if `graph` is dropped. */
export function planEdits(
  entries: readonly TensorEntry[],
  edits: CheckpointEdits,
  graph: TrackableObjectGraph | undefined,
  keepsGraph: boolean,
): PlannedVariable[] {
  const plans = new Map<TensorEntry, PlannedVariable>(
    entries.map((entry) => [entry, { entry, key: entry.name, dtype: entry.dtype }]),
  );
  const select = (pattern: unknown) =>
    matchTensors(entries, requireString(pattern, "a name")).map((match) => ({
      ...match,
      plan: plans.get(match.entry) as PlannedVariable,
    }));

  for (const [pattern, dtype] of Object.entries(edits.cast ?? {})) {
    planCast(
      select(pattern).map(({ plan }) => plan),
      pattern,
      dtype,
    );
  }
  for (const [pattern, tensor] of Object.entries(edits.replace ?? {})) {
    for (const { plan } of select(pattern)) planReplacement(plan, tensor, edits);
  }
  for (const [pattern, template] of Object.entries(edits.rename ?? {})) {
    for (const { plan, captures, isByVariableName } of select(pattern)) {
      const name = fillWildcards(requireString(template, "a new name"), captures, pattern);
      // TensorFlow restores an object's variable only from a key with this suffix.
      const needsSuffix = keepsGraph && plan.entry.name.endsWith(VARIABLE_SUFFIX);
      const key = needsSuffix && !name.endsWith(VARIABLE_SUFFIX) ? name + VARIABLE_SUFFIX : name;
      // A copy shares the name of its original, but cannot share its key.
      if (!isByVariableName || !isKerasCopy(plan.entry)) plan.key = key;
      if (isByVariableName) plan.newVariableName = name.replace(VARIABLE_SUFFIX, "");
      if (name === "") throwEditError("rename", plan.entry.name, "the new name is empty");
    }
  }
  for (const pattern of requireIterable(edits.drop ?? [], "a list of names")) {
    if (pattern === OBJECT_GRAPH_KEY && graph) continue;
    for (const { plan } of select(pattern)) plan.key = undefined;
  }
  if (edits.stripOptimizer) {
    const isOptimizerState = createOptimizerStateTest(
      entries.map(({ name }) => name),
      graph,
    );
    for (const plan of plans.values()) if (isOptimizerState(plan.entry.name)) plan.key = undefined;
  }
  checkKeys(plans.values(), keepsGraph);
  return [...plans.values()];
}

function planCast(selected: PlannedVariable[], pattern: string, dtype: Dtype): void {
  if (!dtypes.includes(dtype)) {
    const suggestion = typeof dtype === "string" ? suggestName(dtype, dtypes) : "";
    throw new TensorProtoError(
      "INVALID_ARGUMENT",
      `${formatValue(dtype)} is not a dtype${suggestion}`,
    );
  }
  // A wildcard with a floating-point dtype leaves step counters and strings as they are.
  const isSameFamily = ({ entry }: PlannedVariable) =>
    isConvertible(entry.dtype, dtype) && isFloatDtype(entry.dtype) === isFloatDtype(dtype);
  const plans = pattern.includes("*") ? selected.filter(isSameFamily) : selected;
  if (plans.length === 0) {
    throwEditError(
      "cast",
      pattern,
      `no variable that it matches has a dtype of the same kind as ${dtype}`,
    );
  }
  for (const plan of plans) {
    const { name, dtype: sourceDtype } = plan.entry;
    if (sourceDtype !== dtype && !isConvertible(sourceDtype, dtype)) {
      throwEditError("cast", name, `${sourceDtype ?? "its dtype"} does not convert to ${dtype}`);
    }
    plan.dtype = dtype;
  }
}

function isConvertible(from: Dtype | undefined, to: Dtype | undefined): boolean {
  return [from, to].every(isNumberDtype) && getComponentCount(from) === getComponentCount(to);
}

/** The replacement gets the variable's dtype, since TensorFlow restores no other. */
function planReplacement(plan: PlannedVariable, tensor: TensorInit, edits: CheckpointEdits): void {
  const { name, shape } = plan.entry;
  try {
    const { dtype, shape: newShape } = (plan.replacement = prepareTensor(tensor, undefined));
    if (dtype !== plan.dtype && isConvertible(dtype, plan.dtype)) {
      const { data } = normalizeTensor(tensor, liftDefaultLimits(undefined));
      const init = { dtype: plan.dtype, shape: newShape, data } as TensorInit;
      plan.replacement = prepareTensor(init, undefined);
    }
  } catch (error) {
    throw addErrorContext(`replacement of ${formatName(name)}`, error);
  }
  const hasValidShape = edits.allowShapeChange || plan.replacement.shape.join() === shape.join();
  if (plan.replacement.dtype === plan.dtype && hasValidShape) return;
  const expected = `${plan.dtype}[${shape.join()}]`;
  const actual = `${plan.replacement.dtype}[${plan.replacement.shape.join()}]`;
  const reason = `cannot replace ${formatName(name)}: expected ${expected}, but got ${actual}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason, { expected, actual });
}

function fillWildcards(template: string, captures: readonly string[], pattern: string): string {
  const segments = template.split("*");
  if (segments.length - 1 > captures.length) {
    throwEditError("rename", pattern, `${formatName(template)} has more wildcards than that name`);
  }
  return segments.reduce((name, segment, i) => name + captures[i - 1] + segment);
}

function checkKeys(plans: Iterable<PlannedVariable>, keepsGraph: boolean): void {
  const sourcesByKey = new Map(keepsGraph ? [[OBJECT_GRAPH_KEY, OBJECT_GRAPH_KEY]] : []);
  for (const { entry, key, dtype } of plans) {
    if (key === undefined) continue;
    const action = key === entry.name ? "copy" : "rename";
    if (dtype !== undefined && !CHECKPOINT_FORMAT.supportsDtype(dtype)) {
      throwEditError("copy", entry.name, `a checkpoint cannot hold a ${dtype} tensor`);
    }
    if (CHECKPOINT_FORMAT.sanitizeName(key) !== key) {
      throwEditError(action, entry.name, `${formatName(key)} is not a valid key`);
    }
    const otherSource = sourcesByKey.get(key);
    if (otherSource !== undefined) {
      const reason = `${formatName(otherSource)} and ${formatName(entry.name)} would both have the key ${formatName(key)}`;
      throw new TensorProtoError("INVALID_ARGUMENT", reason);
    }
    sourcesByKey.set(key, entry.name);
  }
}
