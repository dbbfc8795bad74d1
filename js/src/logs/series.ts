// Computations on scalar series. Like TensorBoard, they ignore preempted points, except where a
// comment says otherwise.
import { runWithShapeCheck, throwArgumentError } from "../base/arguments.js";
import type { ScalarSeries } from "./types.js";

export interface SeriesPoint {
  readonly step: bigint;
  readonly wallTime: number;
  readonly value: number;
}

export interface SeriesSummary {
  /** The number of points that are not preempted. */
  readonly pointCount: number;
  readonly last: SeriesPoint | undefined;
  /** The first point that has the extreme value. NaN is ignored. */
  readonly minimum: SeriesPoint | undefined;
  readonly maximum: SeriesPoint | undefined;
}

export interface AlignedRow {
  readonly step: bigint;
  readonly preempted: boolean;
  /** By the index of the series. It has no element where a series has no point. */
  readonly values: (number | undefined)[];
}

/** Each array has one element for each step that any of the series has, in ascending order. */
export interface SeriesAggregate {
  readonly steps: BigInt64Array<ArrayBuffer>;
  /** The number of series that have the step. */
  readonly counts: Uint32Array<ArrayBuffer>;
  readonly means: Float64Array<ArrayBuffer>;
  /** The sample standard deviation, which is NaN for one value. */
  readonly standardDeviations: Float64Array<ArrayBuffer>;
  readonly minimums: Float64Array<ArrayBuffer>;
  readonly maximums: Float64Array<ArrayBuffer>;
}

const EXPECTED_SERIES = "a result of readScalarSeries";

export function omitPreempted(series: ScalarSeries): ScalarSeries {
  const { steps, wallTimes, values, preempted, dtype } = series;
  if (!preempted.includes(1)) return series;
  const isKept = (_: unknown, index: number) => preempted[index] === 0;
  return {
    steps: steps.filter(isKept),
    wallTimes: wallTimes.filter(isKept),
    values: values.filter(isKept),
    preempted: preempted.filter(isKept),
    dtype,
  };
}

/** Returns the last and the best points of a series. */
export function summarizeSeries(series: ScalarSeries): SeriesSummary {
  return runWithShapeCheck(EXPECTED_SERIES, () => summarizePoints(omitPreempted(series)));
}

function summarizePoints({ steps, wallTimes, values }: ScalarSeries): SeriesSummary {
  let minimum = values.findIndex((value) => !Number.isNaN(value));
  let maximum = minimum;
  for (let i = minimum + 1; i < values.length; i++) {
    if (values[i] < values[minimum]) minimum = i;
    if (values[i] > values[maximum]) maximum = i;
  }
  const getPoint = (index: number) =>
    index < 0
      ? undefined
      : { step: steps[index], wallTime: wallTimes[index], value: values[index] };
  return {
    pointCount: values.length,
    last: getPoint(values.length - 1),
    minimum: getPoint(minimum),
    maximum: getPoint(maximum),
  };
}

/**
 * Returns TensorBoard's smoothing of `values`: an exponential moving average without a bias toward
 * zero, in which each earlier value has `weight` times the weight of the next. Values that are not
 * finite are kept, and do not affect the others.
 */
export function smoothValues(
  values: Float64Array | readonly number[],
  weight: number,
): Float64Array<ArrayBuffer> {
  if (!Array.isArray(values) && !(values instanceof Float64Array)) {
    throwArgumentError("an array or a Float64Array of values", values);
  }
  if (typeof weight !== "number" || !(weight >= 0 && weight <= 1)) {
    throwArgumentError("a smoothing weight from 0 to 1", weight);
  }
  const smoothed = runWithShapeCheck("an array of numbers", () => new Float64Array(values));
  for (let i = 0, average = 0, totalWeight = 0; weight > 0 && i < smoothed.length; i++) {
    if (!Number.isFinite(smoothed[i])) continue;
    totalWeight = totalWeight * weight + 1;
    // This form returns a constant series exactly.
    smoothed[i] = average += smoothed[i] / totalWeight - average / totalWeight;
  }
  return smoothed;
}

/**
 * Joins series on their steps, in ascending order. Preempted points get rows of their own, before
 * the other row of that step.
 */
export function alignSeries(seriesList: readonly ScalarSeries[]): AlignedRow[] {
  const keptRows = new Map<bigint, AlignedRow>();
  const preemptedRows = new Map<bigint, AlignedRow[]>();
  for (const [column, { steps, values, preempted }] of seriesList.entries()) {
    const repeatCounts = new Map<bigint, number>();
    for (const [index, step] of steps.entries()) {
      let row;
      if (preempted[index] === 0) {
        row = keptRows.get(step) ?? { step, preempted: false, values: [] };
        keptRows.set(step, row);
      } else {
        const rows = preemptedRows.get(step) ?? [];
        const repeatCount = repeatCounts.get(step) ?? 0;
        row = rows[repeatCount] ??= { step, preempted: true, values: [] };
        preemptedRows.set(step, rows);
        repeatCounts.set(step, repeatCount + 1);
      }
      row.values[column] = values[index];
    }
  }
  return [...[...preemptedRows.values()].flat(), ...keptRows.values()].sort((a, b) =>
    a.step < b.step ? -1 : Number(a.step > b.step),
  );
}

/** Computes statistics across series at each step, as over the seeds of an experiment. */
export function aggregateSeries(seriesList: readonly ScalarSeries[]): SeriesAggregate {
  const keptSeries = seriesList.map(omitPreempted);
  const steps = findAllSteps(keptSeries);
  const counts = new Uint32Array(steps.length);
  const sums = new Float64Array(steps.length);
  const squaredDeviations = new Float64Array(steps.length);
  const minimums = new Float64Array(steps.length).fill(Infinity);
  const maximums = new Float64Array(steps.length).fill(-Infinity);
  const visitValues = (visit: (row: number, value: number) => void) => {
    for (const series of keptSeries) {
      for (let i = 0, row = 0; i < series.steps.length; i++, row++) {
        if (steps[row] !== series.steps[i]) row = findStepIndex(steps, series.steps[i]);
        visit(row, series.values[i]);
      }
    }
  };
  visitValues((row, value) => {
    counts[row]++;
    sums[row] += value;
    minimums[row] = Math.min(minimums[row], value);
    maximums[row] = Math.max(maximums[row], value);
  });
  const means = sums.map((sum, row) => sum / counts[row]);
  visitValues((row, value) => {
    squaredDeviations[row] += (value - means[row]) ** 2;
  });
  const standardDeviations = squaredDeviations.map((sum, row) =>
    Math.sqrt(sum / (counts[row] - 1)),
  );
  return { steps, counts, means, standardDeviations, minimums, maximums };
}

/**
 * Returns `[step, value]` pairs for a plot that is `bucketCount` units wide: the ends of the curve,
 * and the minimum and maximum of each unit. Values that are not finite are omitted.
 */
export function downsampleCurve(
  curve: Pick<ScalarSeries, "steps" | "values"> & Partial<Pick<ScalarSeries, "preempted">>,
  bucketCount: number,
): [step: number, value: number][] {
  if (!Number.isInteger(bucketCount) || bucketCount < 1) {
    throwArgumentError("a positive bucket count", bucketCount);
  }
  return runWithShapeCheck(EXPECTED_SERIES, () => {
    const { steps, values, preempted } = curve;
    const indices = [...values.keys()].filter((i) => !preempted?.[i] && Number.isFinite(values[i]));
    if (indices.length === 0) return [];
    const [first, last] = [indices[0], indices[indices.length - 1]];
    const bucketWidth = (Number(steps[last] - steps[first]) + 1) / bucketCount;
    const getBucket = (i: number) => Math.floor(Number(steps[i] - steps[first]) / bucketWidth);
    const selected = new Set([first, last]);
    for (const bucket of Map.groupBy(indices, getBucket).values()) {
      selected.add(bucket.reduce((best, i) => (values[i] < values[best] ? i : best)));
      selected.add(bucket.reduce((best, i) => (values[i] > values[best] ? i : best)));
    }
    return [...selected].sort((a, b) => a - b).map((i) => [Number(steps[i]), values[i]]);
  });
}

function findAllSteps(seriesList: readonly ScalarSeries[]): BigInt64Array<ArrayBuffer> {
  const allSteps = new BigInt64Array(seriesList.reduce((sum, { steps }) => sum + steps.length, 0));
  let length = 0;
  for (const { steps } of seriesList) {
    allSteps.set(steps, length);
    length += steps.length;
  }
  return allSteps.sort().filter((step, index) => index === 0 || step !== allSteps[index - 1]);
}

/** `steps` is ascending, and includes `step`. */
function findStepIndex(steps: BigInt64Array, step: bigint): number {
  let low = 0;
  for (let high = steps.length - 1; low < high;) {
    const middle = (low + high) >>> 1;
    if (steps[middle] < step) low = middle + 1;
    else high = middle;
  }
  return low;
}
