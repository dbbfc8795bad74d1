// The axes of the page's charts. These tests need no browser.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTicks } from "../../web-demo/src/views/logs/ticks.ts";
import { createAxis, toFraction } from "../../web-demo/src/worker/logs/chart.ts";

const createDoubles = (min, max) => fc.double({ min, max, noNaN: true });
const anyDouble = createDoubles(-Number.MAX_VALUE, Number.MAX_VALUE);
const wallTime = fc.integer({ min: 0, max: 2e9 });
const valuesByUnit = {
  value: anyDouble,
  logValue: fc.integer({ min: -29_000, max: 30_800 }).map((value) => value / 100),
  step: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n }).map(Number),
  relativeTime: wallTime,
  wallTime,
};

test.for(Object.keys(valuesByUnit))("a %s axis has distinct labels at any zoom", async (unit) => {
  const values = valuesByUnit[unit];
  const zoomDigits = fc.integer({ min: 0, max: 20 });
  const property = fc.property(values, values, zoomDigits, (a, b, digits) => {
    const end = a * (1 - 10 ** -digits) + b * 10 ** -digits;
    fc.pre(Number.isFinite(end));
    const axis = createAxis(unit, [Math.min(a, end), Math.max(a, end)], 0.05);
    const ticks = createTicks(axis, 300, (label) => 7 * label.length + 20);
    expect(ticks.length).toBeGreaterThan(0);
    expect(new Set(ticks.map(({ label }) => label)).size).toBe(ticks.length);
    for (const { value, label } of ticks) {
      expect(label).not.toMatch(/NaN|Infinity/);
      expect(Math.abs(toFraction(axis, value) - 0.5)).toBeLessThan(0.51);
    }
  });
  await fc.assert(property, { seed: 18, numRuns: 100 });
});
