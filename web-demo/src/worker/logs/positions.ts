// The x coordinates of logged points.
import type { SeriesSteps } from "tensorproto";
import type { XUnit } from "./chart.ts";

/** `startTime` is the wall time that a relative time counts from. */
export function getPositions(
  { steps, wallTimes }: SeriesSteps,
  unit: XUnit,
  startTime = wallTimes[0],
): Float64Array {
  if (unit === "wallTime") return wallTimes;
  if (unit === "relativeTime") return wallTimes.map((time) => time - startTime);
  // Reading the halves of a step allocates no bigint.
  const halves = new Int32Array(steps.buffer);
  const positions = new Float64Array(steps.length);
  for (let i = 0; i < positions.length; i++) {
    positions[i] = halves[2 * i + 1] * 2 ** 32 + (halves[2 * i] >>> 0);
  }
  return positions;
}

/** Returns the index of the position that is nearest to `target`; of equal ones, the last. */
export function findNearestIndex(positions: Float64Array, target: number): number {
  let nearest = positions.length - 1;
  for (let i = 0, minDistance = Infinity; i < positions.length; i++) {
    const distance = Math.abs(positions[i] - target);
    if (distance <= minDistance) [nearest, minDistance] = [i, distance];
  }
  return nearest;
}
