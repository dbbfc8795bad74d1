import * as fc from "fast-check";
import { compareTensors, decodeTensor, dtypes, encodeTensor } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";

const compareScalars = (a, b, options) =>
  compareTensors({ dtype: a[0], data: a.slice(1) }, { dtype: b[0], data: b.slice(1) }, options);

test.each([
  [["int64", 2n ** 53n + 1n], ["float64", 2 ** 53], 1],
  [["int64", 2n ** 63n - 1n], ["uint64", 2n ** 63n], 1],
  [["int64", -(2n ** 63n)], ["int64", 1n - 2n ** 63n], 1],
  [["int64", -1n], ["uint64", 2n ** 64n - 1n], 2 ** 64],
  [["uint64", 2n ** 63n], ["float32", 2 ** 63], 0],
  [["int32", 2 ** 24 + 1], ["float32", 2 ** 24], 1],
  [["float32", 0.1], ["float64", 0.1], Math.fround(0.1) - 0.1],
  [["float16", 0.1], ["float32", 0.1], Math.fround(0.1) - Math.f16round(0.1)],
  [["bool", true], ["float32", 1], 0],
  [["complex64", 4, 4], ["int64", 1n], 5],
  [["float32", NaN], ["bfloat16", NaN], 0],
  [["float32", NaN], ["int64", 2n ** 60n + 1n], Infinity],
  [["float32", Infinity], ["float64", Infinity], 0],
  [["float32", Infinity], ["float64", -Infinity], Infinity],
  [["float32", -0], ["int8", 0], 0],
])("%s against %s has the error %s", (a, b, error) => {
  for (const comparison of [compareScalars(a, b), compareScalars(b, a)]) {
    expect([comparison.count, comparison.maxError]).toEqual([error > 0 ? 1 : 0, error]);
  }
});

test("every pair of real dtypes compares by value", () => {
  const realDtypes = dtypes.filter((dtype) => !/string|resource|variant|complex/.test(dtype));
  const createTensor = (dtype, data) => decodeTensor(encodeTensor({ dtype, data }));
  for (const first of realDtypes) {
    for (const second of realDtypes) {
      const { listIndices } = compareTensors(
        createTensor(first, [0, 1, 1]),
        createTensor(second, [0, 0, 1]),
      );
      expect(listIndices(0, 3), `${first} and ${second}`).toEqual([1]);
    }
  }
});

test("values within the tolerance are counted apart from equal ones", () => {
  const comparison = compareScalars(
    ["float64", 1, 2, 100, 8, NaN],
    ["float64", 1, 2.5, 110, 4, 0],
    {
      absoluteTolerance: 0.25,
      relativeTolerance: 0.1,
    },
  );
  expect(comparison).toMatchObject({
    ...{ total: 5, count: 2, toleratedCount: 2, maxToleratedError: 10 },
    ...{ maxError: Infinity, infiniteErrorCount: 1, meanError: 14.5 / 4 },
  });
  expect(comparison.getElement(3)).toEqual({
    ...{ position: [3], a: "8", b: "4" },
    ...{ error: 4, relativeError: 1, differs: true },
  });
});

test("two unequal values never have equal texts", () => {
  const { a, b } = compareScalars(["float32", 0.1], ["float64", 0.1]).getElement(0);
  expect([a, b]).toEqual(["0.10000000149011612", "0.1"]);
});

test("strings differ whatever the tolerance", () => {
  const comparison = compareScalars(["string", "a", "b\n"], ["string", "a", "c"], {
    absoluteTolerance: 9,
  });
  expect(comparison.listIndices(0, 2)).toEqual([1]);
  expect(comparison.getElement(1)).toMatchObject({ a: '"b\\n"', b: '"c"' });
});

test("lists and maps agree with a reference, across chunks and for any plane", async () => {
  const shapes = [[], [7], [140_000], [3, 1, 5, 4], [300, 2, 240], [2, 70_001]];
  const property = fc.property(
    fc.constantFrom(...shapes),
    fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 6 })), { maxLength: 60, size: "max" }),
    fc.array(fc.nat(), { minLength: 7, maxLength: 7 }),
    (shape, changes, choices) => {
      const total = shape.reduce((product, size) => product * size, 1);
      const errors = new Map(changes.map(([index, error]) => [index % total, error]));
      const data = new Int16Array(total);
      for (const [index, error] of errors) data[index] = error;
      const comparison = compareTensors(
        { shape, data },
        { shape, data: new Float32Array(total) },
        { absoluteTolerance: 1 },
      );
      const differing = [...errors.keys()].filter((i) => data[i] > 1).sort((a, b) => a - b);
      expect(comparison.listIndices(2, 30)).toEqual(differing.slice(2, 30));
      expect(comparison.listLargest(9)).toEqual(
        differing.toSorted((a, b) => data[b] - data[a]).slice(0, 9),
      );

      const axes = [undefined, ...shape.keys()];
      const rows = axes[choices[0] % axes.length];
      const others = axes.filter((axis) => axis === undefined || axis !== rows);
      const columns = others[choices[1] % others.length];
      const indexes = comparison.getElement(differing.at(0) ?? 0).position;
      const map = comparison.mapErrors({ rows, columns, indexes }, 1 + (choices[2] % 9));
      const expected = new Float64Array(map.height * map.width);
      for (const [index, error] of errors) {
        const { position } = comparison.getElement(index);
        const isFixed = (axis) => axis !== rows && axis !== columns;
        if (position.some((value, axis) => isFixed(axis) && value !== indexes[axis])) continue;
        const getCell = (axis, count) =>
          axis === undefined ? 0 : Math.floor((position[axis] * count) / shape[axis]);
        const cell = getCell(rows, map.height) * map.width + getCell(columns, map.width);
        expected[cell] = Math.max(expected[cell], error);
      }
      expect(map.errors).toEqual(expected);
      expect(map.indices.map((index) => data[index])).toEqual(expected);
      expect([...map.differs]).toEqual(Array.from(expected, (error) => Number(error > 1)));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 120 });
});

test("other shapes, and strings against numbers, are errors that name both tensors", () => {
  expect(captureError(() => compareScalars(["int8", 1], ["int8", 1, 2]))).toMatchObject({
    expected: "int8[1]",
    actual: "int8[2]",
  });
  expect(captureError(() => compareScalars(["int8", 1], ["string", "1"])).actual).toBe("string[1]");
});

test("a decoded complex64 tensor keeps its dtype", () => {
  const complex = { dtype: "complex64", shape: [2], data: Float32Array.of(1, 0, 5, 4) };
  const comparison = compareTensors(complex, { data: Float32Array.of(1, 2) });
  expect([comparison.count, comparison.maxError]).toEqual([1, 5]);
});
