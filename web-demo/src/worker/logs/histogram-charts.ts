// The histograms of one tag and run over time, as ridges or as percentile bands.
import type { Bucket, LogRun } from "tensorproto";
import { createRange } from "../../ui/format.ts";
import {
  applyZoom,
  type Chart,
  createAxis,
  createPoints,
  findExtent,
  fromFraction,
  isNarrower,
  type Range,
  type Shape,
  type XUnit,
} from "./chart.ts";
import { getPositions } from "./positions.ts";

export interface HistogramOptions {
  readonly mode: "ridges" | "percentiles";
  readonly xUnit: XUnit;
}

interface Sample {
  readonly position: number;
  /** Only those that have a count and finite edges. There is at least one. */
  readonly buckets: Bucket[];
}

const MAX_SAMPLE_COUNTS = { ridges: 30, percentiles: 100 };
const RIDGE_BIN_COUNT = 60;
/** As a fraction of the range of the steps. */
const RIDGE_HEIGHT = 0.35;
/** The lower ends of the bands: the minimum, and 1.5, 1 and 0.5 standard deviations of a normal distribution. */
const BAND_QUANTILES = [0, 0.0668, 0.1587, 0.3085];

export async function createHistogramChart(
  { run, runIndex, tag }: { run: LogRun; runIndex: number; tag: string },
  { mode, xUnit }: HistogramOptions,
  zoom: Range | undefined,
): Promise<Chart> {
  const series = await run.readSteps(tag, { kind: "histogram" });
  const positions = getPositions(series, xUnit);
  const kept = [...positions.keys()]
    .filter((i) => series.preempted[i] === 0 && Number.isFinite(positions[i]))
    .sort((a, b) => positions[a] - positions[b]);
  const extent = findExtent([kept.map((i) => positions[i])]);
  const range = mode === "percentiles" ? applyZoom(extent, zoom) : extent;
  // The histogram beyond each end of the range is included, so that the bands reach the edges.
  const first = kept.findLastIndex((i) => positions[i] <= range[0]);
  const last = Math.max(
    first,
    kept.findIndex((i) => positions[i] >= range[1]),
  );
  const count = first < 0 ? 0 : Math.min(last - first + 1, MAX_SAMPLE_COUNTS[mode]);
  const indices = createRange(0, count)
    .map((i) => kept[first + Math.round((i * (last - first)) / Math.max(1, count - 1))])
    .sort((a, b) => a - b);

  const values = await Array.fromAsync(run.readValues(tag, { kind: "histogram", indices }));
  const samples = values
    .map((value, i) => ({
      position: positions[indices[i]],
      buckets: value.kind === "histogram" ? value.buckets.filter(isDrawableBucket) : [],
    }))
    .filter(({ buckets }) => buckets.length > 0)
    .sort((a, b) => a.position - b.position);
  const emptyReason = samples.length === 0 ? "No histogram has a finite value" : undefined;
  if (mode === "ridges") return { ...createRidges(samples, runIndex, xUnit, zoom), emptyReason };
  const isZoomed = isNarrower(range, extent);
  return { ...createBands(samples, runIndex, xUnit, range), isZoomed, emptyReason };
}

function isDrawableBucket({ left, right, count }: Bucket): boolean {
  return count > 0 && Number.isFinite(count) && Number.isFinite(left) && Number.isFinite(right);
}

function findValueExtent(samples: readonly Sample[]): Range {
  return findExtent(
    samples.map(({ buckets }) => buckets.flatMap(({ left, right }) => [left, right])),
  );
}

/** Counts the values below `limit`. Values are assumed to be uniform within a bucket. */
function countBelow(buckets: readonly Bucket[], limit: number): number {
  let sum = 0;
  for (const { left, right, count } of buckets) {
    if (limit > right) sum += count;
    else if (limit > left) sum += count * ((limit / 2 - left / 2) / (right / 2 - left / 2));
  }
  return sum;
}

function findQuantile(buckets: readonly Bucket[], quantile: number): number {
  let remaining = quantile * countBelow(buckets, Infinity);
  for (const { left, right, count } of buckets) {
    if (remaining <= count) return left * (1 - remaining / count) + right * (remaining / count);
    remaining -= count;
  }
  return buckets[buckets.length - 1].right;
}

/** The earliest histogram is at the top and behind the others. Each is scaled to its own peak. */
function createRidges(samples: Sample[], runIndex: number, unit: XUnit, zoom?: Range): Chart {
  const extent = findValueExtent(samples);
  const range = applyZoom(extent, zoom);
  const x = createAxis("value", range, 0.02);
  const tickRange = findExtent([samples.map(({ position }) => position)]);
  const { start, end } = createAxis(unit, tickRange, 0.01);
  const isSingle = tickRange[0] === tickRange[1];
  const height = isSingle ? 10 * (end - start) : RIDGE_HEIGHT * (end - start);
  const y = { unit, start: end, end: start - height, tickRange };
  const edges = createRange(0, RIDGE_BIN_COUNT + 1).map((i) =>
    fromFraction(x, i / RIDGE_BIN_COUNT),
  );
  const centers = edges.slice(1).map((edge, i) => edge / 2 + edges[i] / 2);
  const shapes = samples.map(({ position, buckets }): Shape => {
    const cumulativeCounts = edges.map((edge) => countBelow(buckets, edge));
    const counts = centers.map((_, i) => cumulativeCounts[i + 1] - cumulativeCounts[i]);
    const peak = Math.max(...counts) || 1;
    const ys = [0, ...counts, 0].map((count) => position - (height * count) / peak);
    const points = createPoints(x, y, [x.start, ...centers, x.end], ys);
    return { style: "ridge", runIndex, points };
  });
  return { x, y, shapes, isZoomed: isNarrower(range, extent) };
}

function createBands(samples: Sample[], runIndex: number, unit: XUnit, range: Range) {
  const x = createAxis(unit, range, 0);
  const y = createAxis("value", findValueExtent(samples), 0.05);
  // A single histogram spans the whole axis.
  const columns =
    samples.length === 1
      ? [x.start, x.end].map((position) => ({ ...samples[0], position }))
      : samples;
  const xs = columns.map(({ position }) => position);
  const listQuantiles = (quantile: number) =>
    columns.map(({ buckets }) => findQuantile(buckets, quantile));
  const shapes = BAND_QUANTILES.map((quantile): Shape => {
    const outline = [...listQuantiles(quantile), ...listQuantiles(1 - quantile).reverse()];
    const points = createPoints(x, y, [...xs, ...xs.toReversed()], outline);
    return { style: "band", runIndex, points };
  });
  shapes.push({ style: "line", runIndex, points: createPoints(x, y, xs, listQuantiles(0.5)) });
  return { x, y, shapes };
}
