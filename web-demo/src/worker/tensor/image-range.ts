// Chooses the values that an image shows as black and as white.

export type ValueRange = readonly [low: number, high: number];

/** The conventional value ranges of images, narrowest first. */
const COMMON_RANGES: readonly ValueRange[] = [
  [0, 1],
  [-1, 1],
  [0, 255],
];
/** Resampling and noise take values outside a range by up to this fraction of its width. */
const MAX_OVERSHOOT = 0.1;
const OUTLIER_FRACTION = 0.005;
/** Outliers are clipped if they would widen the range by more than this factor. */
const MAX_OUTLIER_FACTOR = 8;
const MAX_SORTED_VALUES = 20_000;

export function findFiniteRange(values: Float64Array): ValueRange {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low > high ? [0, 0] : [low, high];
}

function findRangeWithoutOutliers(values: Float64Array): ValueRange {
  const [low, high] = findFiniteRange(values);
  const step = Math.max(values.length / MAX_SORTED_VALUES, 1);
  const sample = new Float64Array(Math.floor(values.length / step))
    .map((_, i) => values[Math.floor(i * step)])
    .filter(Number.isFinite)
    .sort();
  const margin = Math.floor(sample.length * OUTLIER_FRACTION);
  const [bulkLow, bulkHigh] = [sample[margin], sample[sample.length - 1 - margin]];
  const hasOutliers = bulkHigh > bulkLow && high - low > MAX_OUTLIER_FACTOR * (bulkHigh - bulkLow);
  return hasOutliers ? [bulkLow, bulkHigh] : [low, high];
}

/** Returns a conventional range if the values nearly fit it and reach its bright half, or else their own. */
export function selectImageRange(values: Float64Array): ValueRange {
  const [low, high] = findRangeWithoutOutliers(values);
  const common = COMMON_RANGES.find(([start, end]) => {
    const overshoot = Math.max(start - low, high - end) / (end - start);
    return overshoot <= MAX_OVERSHOOT && Math.max(-low, high) >= end / 2;
  });
  if (common) return [Math.min(common[0], low), Math.max(common[1], high)];
  return low < high ? [low, high] : [Math.min(low, 0), high > 0 ? high : 1];
}
