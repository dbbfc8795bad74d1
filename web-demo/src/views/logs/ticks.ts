// Axis ticks. Each label states its tick's value exactly, so no two labels of an axis are equal.
import { createRange } from "../../ui/format.ts";
import type { Axis, Range } from "../../worker/logs/chart.ts";

export interface Tick {
  /** In the units of the axis, which for a log scale are logarithms. */
  readonly value: number;
  readonly label: string;
}

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const DURATION_UNITS = { d: DAY, h: HOUR, min: MINUTE, s: 1 };
const CLOCK_INTERVALS = [
  ...[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5],
  ...[1, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];
/** The wall times, in seconds, whose year has four digits. */
const DATE_RANGE = [-6e10, 2.5e11];

const compactFormat = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 17,
});
const exactFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 17 });

/** Returns the multiples in `range` of 1, 2 or 5 times a power of ten: about `count` at most. */
function listRoundValues([min, max]: Range, count: number, minInterval = 0): number[] {
  const target = Math.max(max / count - min / count, minInterval);
  if (!(target > 0 && target < Infinity)) return [];
  const exponent = Math.floor(Math.log10(target));
  const multiply = (factor: number) => Number(`${factor}e${exponent}`);
  const digit = [1, 2, 5].find((factor) => multiply(factor) >= target) ?? 10;
  const interval = multiply(digit);
  const first = Math.floor(min / interval);
  // Parsing the decimal product avoids results such as 0.30000000000000004.
  return createRange(0, count + 3)
    .map((i) => multiply((first + i) * digit))
    .filter((value) => value >= min && value <= max);
}

function formatValues(values: readonly number[]): string[] {
  const magnitude = Math.max(...values.map(Math.abs));
  const isPlain = magnitude >= 1e-3 && magnitude < 1e6;
  return values.map((value) =>
    value === 0 || isPlain ? String(value) : value.toExponential().replace("e+", "e"),
  );
}

function pairLabels(values: readonly number[], labels: readonly string[]): Tick[] {
  return values.map((value, i) => ({ value, label: labels[i] }));
}

function createValueTicks(range: Range, count: number): Tick[] {
  const values = listRoundValues(range, count);
  return pairLabels(values, formatValues(values));
}

function createLogTicks([min, max]: Range, count: number): Tick[] {
  let values;
  if (max - min < 1) values = listRoundValues([10 ** min, 10 ** max], count);
  else if (3 * (max - min) <= count + 1 || max - min < 2) {
    values = createRange(Math.floor(min), Math.ceil(max)).flatMap((exponent) =>
      [1, 2, 5].map((digit) => Number(`${digit}e${exponent}`)),
    );
  } else values = listRoundValues([min, max], count, 1).map((exponent) => Number(`1e${exponent}`));
  return values
    .map((value) => ({ value: Math.log10(value), label: formatValues([value])[0] }))
    .filter(({ value }) => value >= min && value <= max);
}

function createStepTicks(range: Range, count: number): Tick[] {
  const values = listRoundValues(range, count, 1);
  const labels = values.map((value) => compactFormat.format(value));
  const isShort = labels.every((label) => label.length <= 5);
  return pairLabels(values, isShort ? labels : values.map((value) => exactFormat.format(value)));
}

function createDurationTicks([min, max]: Range, count: number): Tick[] {
  const [name, unit] = Object.entries(DURATION_UNITS).find(
    ([, seconds]) => seconds === 1 || max - min >= 3 * seconds,
  ) ?? ["s", 1];
  return listRoundValues([min / unit, max / unit], count).map((value) => ({
    value: value * unit,
    label: `${exactFormat.format(value)} ${name}`,
  }));
}

/** Times are in UTC, where no hour occurs twice. */
function createClockTicks([min, max]: Range, count: number): Tick[] {
  if (min < DATE_RANGE[0] || max > DATE_RANGE[1]) return createValueTicks([min, max], count);
  const interval = CLOCK_INTERVALS.find((seconds) => seconds >= (max - min) / count);
  const values = interval
    ? createRange(Math.ceil(min / interval), Math.floor(max / interval) + 1).map(
        (i) => i * interval,
      )
    : listRoundValues([min / DAY, max / DAY], count, 1).map((days) => days * DAY);
  return values.map((value, i) => {
    const [date, time] = new Date(Math.round(1000 * value)).toISOString().split("T");
    if (!interval) return { value, label: date };
    const clock = time.slice(0, interval >= MINUTE ? 5 : interval >= 1 ? 8 : 12);
    return { value, label: i === 0 || max - min >= DAY ? `${date.slice(5)} ${clock}` : clock };
  });
}

const TICK_CREATORS: Record<Axis["unit"], (range: Range, count: number) => Tick[]> = {
  step: createStepTicks,
  relativeTime: createDurationTicks,
  wallTime: createClockTicks,
  value: createValueTicks,
  logValue: createLogTicks,
};

/** Returns the most ticks that fit in `length` pixels, if a label needs `measureLabel` pixels. */
export function createTicks(
  { unit, start, end, tickRange }: Axis,
  length: number,
  measureLabel: (label: string) => number,
): Tick[] {
  const range = tickRange ?? [Math.min(start, end), Math.max(start, end)];
  const pixelsPerHalfUnit = length / Math.abs(end / 2 - start / 2);
  let ticks: Tick[] = [];
  for (let count = 10; count >= 1; count--) {
    const candidates = TICK_CREATORS[unit](range, count);
    // One tick gives no scale, so the outermost two of the previous attempt are kept.
    if (candidates.length < 2 && ticks.length >= 2) return [ticks[0], ticks[ticks.length - 1]];
    if (candidates.length === 0) break;
    ticks = candidates;
    const isSpaced = ticks.slice(1).every(({ value, label }, i) => {
      const distance = (value / 2 - ticks[i].value / 2) * pixelsPerHalfUnit;
      return distance >= (measureLabel(label) + measureLabel(ticks[i].label)) / 2;
    });
    if (isSpaced) break;
  }
  return ticks;
}
