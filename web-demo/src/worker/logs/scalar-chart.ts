// The chart of one scalar tag.
import {
  applyZoom,
  type Chart,
  createAxis,
  createPoints,
  findExtent,
  isNarrower,
  type Range,
  type Shape,
} from "./chart.ts";
import type { Curve, CurveOptions } from "./curves.ts";
import { isDrawable, type Points, selectIndexes, widenToPoints } from "./downsample.ts";
import { getPositions } from "./positions.ts";

export interface ScalarOptions extends CurveOptions {
  readonly isLogScale: boolean;
  readonly ignoresOutliers: boolean;
  readonly showsPreempted: boolean;
}

export interface ScalarChart extends Chart {
  readonly pointCount: number;
  readonly preemptedCount: number;
  readonly nonFiniteCount: number;
  /** The number of finite values that a log scale omits. */
  readonly nonPositiveCount: number;
}

interface Layer extends Points, Omit<Shape, "points"> {}

/** The buckets of all curves of a chart. It bounds the time that the main thread takes to draw it. */
const BUCKET_BUDGET = 10_000;
const MIN_BUCKET_COUNT = 8;
const MAX_BUCKET_COUNT = 800;
/** With more runs, unsmoothed curves would only hide the smoothed ones. */
const MAX_UNSMOOTHED_CURVES = 12;
/** The fraction of the values at each end that count as outliers. */
const OUTLIER_FRACTION = 0.05;

export function createScalarChart(
  curves: readonly Curve[],
  options: ScalarOptions,
  zoom: Range | undefined,
): ScalarChart {
  const { xUnit, isLogScale } = options;
  const floor = isLogScale ? 0 : -Infinity;
  const layers = listLayers(curves, options);
  const extent = findExtent(layers.map(({ xs }) => xs));
  const range = zoom ? widenToPoints(applyZoom(extent, zoom), layers, floor) : extent;
  const bucketCount = Math.max(
    MIN_BUCKET_COUNT,
    Math.min(Math.floor(BUCKET_BUDGET / layers.length), MAX_BUCKET_COUNT),
  );
  const sampledLayers = layers.map((layer) => {
    const indexes = selectIndexes(layer, range, bucketCount, floor);
    const values = indexes.map((i) => layer.ys[i]);
    const scaleValue = (y: number) => (isLogScale ? Math.log10(y) : y);
    const ys = values.map((y) => (isDrawable(y, floor) ? scaleValue(y) : NaN));
    return { ...layer, xs: indexes.map((i) => layer.xs[i]), ys, values };
  });

  const yRange = findValueRange(sampledLayers, range, options.ignoresOutliers);
  const x = createAxis(xUnit, range, 0.01);
  const y = createAxis(isLogScale ? "logValue" : "value", yRange, 0.05);
  const shapes = sampledLayers.flatMap(({ style, runIndex, xs, ys, values }): Shape[] => {
    const shape = { style, runIndex, points: createPoints(x, y, xs, ys) };
    const markerXs = style === "line" ? xs.filter((_, i) => !Number.isFinite(values[i])) : [];
    if (markerXs.length === 0) return [shape];
    const points = createPoints(x, y, markerXs, new Array<number>(markerXs.length).fill(y.end));
    return [shape, { style: "nonFinite", runIndex, points }];
  });

  let emptyReason;
  if (yRange[0] > yRange[1]) {
    emptyReason = isLogScale ? "No positive value for a log scale" : "No finite value";
  }
  const isZoomed = isNarrower(range, extent);
  return { x, y, shapes, isZoomed, emptyReason, ...countPoints(curves, floor) };
}

/** In drawing order. */
function listLayers(curves: readonly Curve[], options: ScalarOptions): Layer[] {
  const layers: Layer[] = [];
  for (const { runIndex, all, kept, xs } of curves) {
    if (options.smoothing > 0 && curves.length <= MAX_UNSMOOTHED_CURVES) {
      layers.push({ style: "faintLine", runIndex, xs, ys: kept.values });
    }
    if (options.showsPreempted && all !== kept) {
      const isPreempted = (_: number, i: number) => all.preempted[i] === 1;
      const preemptedXs = getPositions(all, options.xUnit).filter(isPreempted);
      const ys = all.values.filter(isPreempted);
      layers.push({ style: "preempted", runIndex, xs: preemptedXs, ys });
    }
  }
  for (const { runIndex, xs, smoothed } of curves) {
    layers.push({ style: "line", runIndex, xs, ys: smoothed });
  }
  return layers;
}

function findValueRange(
  layers: readonly { xs: number[]; ys: number[] }[],
  [min, max]: Range,
  ignoresOutliers: boolean,
): Range {
  const values = layers.flatMap(({ xs, ys }) => {
    const inside = ys.filter((y, i) => xs[i] >= min && xs[i] <= max && !Number.isNaN(y));
    // With so few points in the range, most of the line leads to the points beyond it.
    return inside.length > 2 ? inside : ys.filter((y) => !Number.isNaN(y));
  });
  if (!ignoresOutliers) return findExtent([values]);
  const outlierCount = Math.floor(OUTLIER_FRACTION * values.length);
  const sorted = Float64Array.from(values).sort();
  return findExtent([sorted.subarray(outlierCount, values.length - outlierCount)]);
}

function countPoints(curves: readonly Curve[], floor: number) {
  let [pointCount, preemptedCount, nonFiniteCount, nonPositiveCount] = [0, 0, 0, 0];
  for (const { all, kept, smoothed } of curves) {
    pointCount += all.values.length;
    preemptedCount += all.values.length - kept.values.length;
    for (let i = 0; i < smoothed.length; i++) {
      if (!Number.isFinite(smoothed[i])) nonFiniteCount++;
      else if (smoothed[i] <= floor) nonPositiveCount++;
    }
  }
  return { pointCount, preemptedCount, nonFiniteCount, nonPositiveCount };
}
