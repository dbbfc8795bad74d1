// Exact values of scalar curves: at a step, or near the cursor.
import { formatNumber, type ScalarSeries } from "tensorproto";
import { type Axis, fromFraction, toFraction } from "./chart.ts";
import type { Curve } from "./curves.ts";
import { findNearestIndex, getPositions } from "./positions.ts";

export interface ScalarPoint {
  readonly runIndex: number;
  readonly step: bigint;
  readonly wallTime: number;
  readonly value: number;
  /** The shortest digits that identify `value` in its dtype. */
  readonly text: string;
  /** It is `undefined` for a preempted point. */
  readonly smoothed: number | undefined;
}

/** A position in fractions of two axes. */
export interface Position {
  readonly x: number;
  readonly y: number;
}

const MAX_NEAREST_POINTS = 8;

function createPoint(
  runIndex: number,
  { steps, wallTimes, values, dtype }: ScalarSeries,
  index: number,
  smoothed?: number,
): ScalarPoint {
  const value = values[index];
  const text = formatNumber(value, dtype);
  return { runIndex, step: steps[index], wallTime: wallTimes[index], value, text, smoothed };
}

/**
 * Returns each curve's last point, or its point at `step`. A curve that lacks `step` gives its
 * nearest point. With `showsPreempted`, the preempted points at `step` follow it.
 */
export function findPointsAtStep(
  curves: readonly Curve[],
  step: bigint | undefined,
  showsPreempted: boolean,
): ScalarPoint[] {
  return curves.flatMap(({ runIndex, all, kept, smoothed }) => {
    let index = step === undefined ? kept.steps.length - 1 : kept.steps.indexOf(step);
    if (index < 0) index = findNearestIndex(getPositions(kept, "step"), Number(step));
    const points = [createPoint(runIndex, kept, index, smoothed[index])];
    if (!showsPreempted || step === undefined || all === kept) return points;
    for (let i = all.steps.indexOf(step); i >= 0; i = all.steps.indexOf(step, i + 1)) {
      if (all.preempted[i] === 1) points.push(createPoint(runIndex, all, i));
    }
    return points;
  });
}

/** Returns a point for each of the curves that pass nearest to `cursor`, the nearest first. */
export function findNearestPoints(
  curves: readonly Curve[],
  axes: { x: Axis; y: Axis },
  cursor: Position,
): (ScalarPoint & Position)[] {
  const candidates = curves.map((curve) => {
    const index = findNearestIndex(curve.xs, fromFraction(axes.x, cursor.x));
    const value = curve.smoothed[index];
    const x = toFraction(axes.x, curve.xs[index]);
    const scaledValue = axes.y.unit === "logValue" ? Math.log10(value) : value;
    // A value that is not finite is marked at the top edge.
    const y = Number.isFinite(value) ? toFraction(axes.y, scaledValue) : 1;
    const distance = Math.hypot(x - cursor.x, Number.isNaN(y) ? 1 : y - cursor.y);
    return { curve, index, x, y, distance };
  });
  return candidates
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_NEAREST_POINTS)
    .map(({ curve: { runIndex, kept, smoothed }, index, x, y }) => ({
      ...createPoint(runIndex, kept, index, smoothed[index]),
      x,
      y,
    }));
}
