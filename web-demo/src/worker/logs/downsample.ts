// Selects the points of a curve that a chart of limited width can show.
import type { Range } from "./chart.ts";

export interface Points {
  readonly xs: Float64Array;
  readonly ys: Float64Array;
}

/** A y can be drawn if it is finite and above `floor`, which is 0 on a log scale. */
export function isDrawable(y: number, floor: number): boolean {
  return y > floor && y < Infinity;
}

/** Widens a `range` that has no drawable point to the nearest one on each side. */
export function widenToPoints(range: Range, curves: readonly Points[], floor: number): Range {
  const [min, max] = range;
  let [left, right] = [-Infinity, Infinity];
  for (const { xs, ys } of curves) {
    for (let i = 0; i < xs.length; i++) {
      if (!isDrawable(ys[i], floor)) continue;
      if (xs[i] >= min && xs[i] <= max) return range;
      if (xs[i] < min) left = Math.max(left, xs[i]);
      else if (xs[i] > max) right = Math.min(right, xs[i]);
    }
  }
  return [left > -Infinity ? left : min, right < Infinity ? right : max];
}

/**
 * Returns indexes in order of x: the first and last point in `range`, the nearest point beyond each
 * end, and of each bucket the minimum, the maximum and one point that cannot be drawn.
 */
export function selectIndexes(
  { xs, ys }: Points,
  [min, max]: Range,
  bucketCount: number,
  floor: number,
): number[] {
  // Three slots for each bucket, and one more bucket for the points at `max`.
  const slots = new Int32Array(3 * (bucketCount + 1)).fill(-1);
  const scale = max > min ? bucketCount / (max - min) : 0;
  let [before, first, last, after] = [-1, -1, -1, -1];
  for (let i = 0; i < xs.length; i++) {
    const x = xs[i];
    const y = ys[i];
    if (x < min) {
      if (before < 0 || x >= xs[before]) before = i;
    } else if (x > max) {
      if (after < 0 || x < xs[after]) after = i;
    } else if (x >= min) {
      if (first < 0 || x < xs[first]) first = i;
      if (last < 0 || x >= xs[last]) last = i;
      const slot = 3 * Math.floor((x - min) * scale);
      if (!isDrawable(y, floor)) slots[slot + 2] = i;
      else if (slots[slot] < 0) slots[slot] = slots[slot + 1] = i;
      else if (y < ys[slots[slot]]) slots[slot] = i;
      else if (y > ys[slots[slot + 1]]) slots[slot + 1] = i;
    }
  }
  const indexes = [before, first];
  for (const index of slots) if (index >= 0) indexes.push(index);
  indexes.push(last, after);
  return indexes
    .filter((index) => index >= 0)
    .sort((a, b) => xs[a] - xs[b] || a - b)
    .filter((index, i, sorted) => index !== sorted[i - 1]);
}
