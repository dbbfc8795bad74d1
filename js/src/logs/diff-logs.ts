// Compares two log directories: their runs, hyperparameters and series. Wall times do not count.
import { areBytesEqual } from "../diff/equal-bytes.js";
import { diffNumberChunks } from "../diff/diff-tensors.js";
import type { Difference, DiffOptions } from "../diff/diff.js";
import { createDifference, hideTensorReader, pairByKey } from "../diff/difference.js";
import { ProgressTracker } from "../io/stored-file.js";
import type { TaskOptions } from "../io/types.js";
import { viewArrayBytes } from "../tensor/normalize.js";
import type { Tensor } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { resolveRuns } from "./resolve-runs.js";
import type { LogDirectory, LogRun, ScalarSeries, SeriesInfo } from "./types.js";

type Runs = readonly [LogRun, LogRun];

/** Lists what differs between two log directories. Points that a restart preempted are omitted. */
export async function* diffLogDirectories(
  first: LogDirectory,
  second: LogDirectory,
  userOptions?: DiffOptions & TaskOptions,
): AsyncGenerator<Difference, undefined> {
  const options = { ...checkOptions(userOptions) };
  const runs = [first, second].map((directory) =>
    resolveRuns((directory as Partial<LogDirectory> | null | undefined)?.runs),
  );
  // Two single runs are compared whatever their names.
  const isSingle = runs.every(({ length }) => length === 1);
  const pairs = pairByKey(runs, ({ name }) => (isSingle ? "" : name));
  const progress = new ProgressTracker(options, pairs.size);
  for (const [name, [a, b]] of pairs) {
    const path = `runs[${JSON.stringify(name)}]`;
    if (a && b) yield* diffRuns(isSingle ? "" : `${path}.`, [a, b], options);
    else yield createDifference(path, ...formatCounts([a?.tags.length, b?.tags.length], "tag"));
    progress.add(1);
  }
}

async function* diffRuns(prefix: string, runs: Runs, options: DiffOptions & TaskOptions) {
  const hparams = runs.map((run) => Object.entries(run.hparams));
  for (const [name, entries] of pairByKey(hparams, ([key]) => key)) {
    const [a, b] = entries.map((entry) => entry && formatHparam(entry[1]));
    if (a !== b) yield createDifference(`${prefix}hparams[${JSON.stringify(name)}]`, a, b);
  }
  const getPath = ({ kind, tag }: SeriesInfo) => `${prefix}${kind}[${JSON.stringify(tag)}]`;
  for (const [path, [a, b]] of pairByKey([runs[0].series, runs[1].series], getPath)) {
    options.signal?.throwIfAborted();
    if (!a || !b)
      yield createDifference(path, ...formatCounts([a?.pointCount, b?.pointCount], "point"));
    else if (a.kind === "scalar") yield* diffScalars(path, runs, a.tag, options);
    else yield* diffOtherValues(path, runs, a, options);
  }
}

function formatHparam(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

function formatCounts(counts: (number | undefined)[], noun: string) {
  return counts.map((count) =>
    count === undefined ? undefined : `${count} ${noun}${count === 1 ? "" : "s"}`,
  ) as [string | undefined, string | undefined];
}

function diffSteps(path: string, a: BigInt64Array, b: BigInt64Array): Difference[] {
  const firstUnequal = a.findIndex((step, i) => step !== b[i]);
  if (firstUnequal < 0 && a.length === b.length) return [];
  const [before, after] = [a, b].map((steps) => {
    const [count = ""] = formatCounts([steps.length], "step");
    const range = `${count} from ${steps[0]} to ${steps[steps.length - 1]}`;
    return a.length === b.length ? `${range}, with ${steps[firstUnequal]}` : range;
  });
  return [createDifference(`${path}.steps`, before, after)];
}

async function* diffScalars(path: string, runs: Runs, tag: string, options: DiffOptions) {
  const [left, right] = await Promise.all(
    runs.map((run) => run.readScalarSeries(tag, { skipPreempted: true })),
  );
  yield* diffSteps(path, left.steps, right.steps);
  const tensors = selectCommonSteps(left, right);
  const values = await diffNumberChunks([[tensors.a], [tensors.b]], tensors.a.shape, options);
  if (!values) return;
  const toStep = ([index]: number[]) => [Number(tensors.steps[index])];
  yield hideTensorReader({
    ...values,
    path,
    position: toStep(values.position),
    firstPositions: values.firstPositions.map(toStep),
    readTensors: () => Promise.resolve(tensors),
  });
}

/** Without preempted points, the steps of a series ascend. */
function selectCommonSteps(left: ScalarSeries, right: ScalarSeries) {
  const indices: [number[], number[]] = [[], []];
  for (let i = 0, j = 0; i < left.steps.length && j < right.steps.length;) {
    if (left.steps[i] < right.steps[j]) i++;
    else if (left.steps[i] > right.steps[j]) j++;
    else {
      indices[0].push(i++);
      indices[1].push(j++);
    }
  }
  const [a, b] = [left, right].map(({ dtype, values }, side): Tensor => {
    const shape = [indices[side].length];
    const data = new Float64Array(indices[side]).map((index) => values[index]);
    return dtype === "float32"
      ? { dtype, shape, data: new Float32Array(data) }
      : { dtype: "float64", shape, data };
  });
  return { a, b, steps: BigInt64Array.from(indices[0], (index) => left.steps[index]) };
}

/** Images, histograms and the like are compared exactly, up to the first step that differs. */
async function* diffOtherValues(path: string, runs: Runs, info: SeriesInfo, task: TaskOptions) {
  const { tag, kind } = info;
  const options = { kind, skipPreempted: true };
  const [left, right] = await Promise.all(runs.map((run) => run.readSteps(tag, options)));
  yield* diffSteps(path, left.steps, right.steps);
  const others = runs[1].readValues(tag, options);
  try {
    let other = await others.next();
    for await (const value of runs[0].readValues(tag, options)) {
      task.signal?.throwIfAborted();
      while (!other.done && other.value.step < value.step) other = await others.next();
      if (other.done) return;
      if (other.value.step > value.step) continue;
      if (areValuesEqual({ ...value, wallTime: 0 }, { ...other.value, wallTime: 0 })) continue;
      const description = `${kind} at step ${value.step}`;
      yield createDifference(path, description, `${description} with other content`);
      return;
    }
  } finally {
    await others.return(undefined);
  }
}

function areValuesEqual(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return Object.is(a, b);
  if (ArrayBuffer.isView(a) && ArrayBuffer.isView(b)) {
    return areBytesEqual(viewArrayBytes(a), viewArrayBytes(b));
  }
  const entries = Object.entries(a);
  return (
    entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => areValuesEqual(value, (b as Record<string, unknown>)[key]))
  );
}
