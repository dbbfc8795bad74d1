// A chart as the worker sends it: two axes, and shapes in fractions of those axes.
export type XUnit = "step" | "relativeTime" | "wallTime";
export type Range = readonly [min: number, max: number];

export interface Axis {
  /** With `"logValue"`, `start` and `end` are base-10 logarithms. */
  readonly unit: XUnit | "value" | "logValue";
  /** The values at the fractions 0 and 1. `start` may be the greater. */
  readonly start: number;
  readonly end: number;
  /** Limits the ticks to a part of the axis. */
  readonly tickRange?: Range;
}

export interface Shape {
  readonly style: "line" | "faintLine" | "preempted" | "nonFinite" | "band" | "ridge";
  readonly runIndex: number;
  /** Pairs of x and y. A y of NaN interrupts a line. */
  readonly points: Float32Array;
}

export interface Chart {
  readonly x: Axis;
  readonly y: Axis;
  readonly shapes: Shape[];
  readonly isZoomed: boolean;
  /** Why there is nothing to draw. */
  readonly emptyReason?: string | undefined;
}

/** A narrower range, relative to its values, would leave float64 too few digits for ticks. */
const MIN_RELATIVE_SPAN = 1e-12;
const MIN_SPANS = { step: 1, relativeTime: 0.002, wallTime: 0.002, value: 1e-300, logValue: 1e-12 };
/** A point far outside the plot is moved to this fraction, so that the canvas can still clip it. */
const MAX_FRACTION = 1000;

/** Returns an axis that covers `range` with a `margin`, as a fraction of it, at both ends. */
export function createAxis(unit: Axis["unit"], range: Range, margin: number): Axis {
  const [min, max] = range[0] <= range[1] ? range : [0, 1];
  const magnitude = Math.max(Math.abs(min), Math.abs(max));
  // The operands are halved, since `max - min` can overflow float64.
  const halfSpan = max / 2 - min / 2;
  const minSpan = Math.max(MIN_SPANS[unit], magnitude * MIN_RELATIVE_SPAN);
  let padding = 2 * margin * halfSpan;
  if (2 * halfSpan < minSpan) {
    const constantPadding = unit === "value" && magnitude > 0 ? magnitude / 10 : 1;
    padding = Math.max(minSpan, halfSpan === 0 ? constantPadding : 0);
  }
  return {
    unit,
    start: Math.max(min - padding, -Number.MAX_VALUE),
    end: Math.min(max + padding, Number.MAX_VALUE),
  };
}

export function toFraction({ start, end }: Axis, value: number): number {
  const fraction = (value / 2 - start / 2) / (end / 2 - start / 2);
  return Math.max(-MAX_FRACTION, Math.min(fraction, MAX_FRACTION));
}

export function fromFraction({ start, end }: Axis, fraction: number): number {
  return start * (1 - fraction) + end * fraction;
}

/** Returns the least and the greatest finite value, or `[Infinity, -Infinity]` if there is none. */
export function findExtent(arrays: Iterable<ArrayLike<number>>): Range {
  let [min, max] = [Infinity, -Infinity];
  for (const values of arrays) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] < min && values[i] > -Infinity) min = values[i];
      if (values[i] > max && values[i] < Infinity) max = values[i];
    }
  }
  return [min, max];
}

/** Returns the part of `extent` that `zoom` selects, or all of it if they do not overlap. */
export function applyZoom(extent: Range, zoom: Range | undefined): Range {
  if (!zoom || !(zoom[0] < extent[1] && zoom[1] > extent[0])) return extent;
  return [Math.max(zoom[0], extent[0]), Math.min(zoom[1], extent[1])];
}

export function isNarrower(range: Range, extent: Range): boolean {
  return range[0] > extent[0] || range[1] < extent[1];
}

export function createPoints(
  x: Axis,
  y: Axis,
  xs: readonly number[],
  ys: readonly number[],
): Float32Array {
  const points = new Float32Array(2 * xs.length);
  for (let i = 0; i < xs.length; i++) {
    points[2 * i] = toFraction(x, xs[i]);
    points[2 * i + 1] = toFraction(y, ys[i]);
  }
  return points;
}
