import * as fc from "fast-check";
import { expect, test } from "vitest";
import { expectRejection } from "../support/errors.js";
import { encodeCheckpoint, encodePartitionedEntry, encodeStrings } from "../support/formats.js";
import { encodeDelimited } from "../support/wire.js";
import {
  createPartitioned,
  encodeVariants,
  listEntries,
  readFirst,
  validateFirst,
} from "./support.js";

const encodeIntegers = (indices) => ({ data: Int32Array.from(indices) });

/** `grid` has the lengths of the one or two extents of each dimension. */
function listGridSlices(grid) {
  return grid.reduce(
    (slices, [first, second]) => {
      // prettier-ignore
      const extents = second ? [[first, second], [0, first]] : [[0, -1]];
      return slices.flatMap((slice) => extents.map((extent) => [...slice, extent]));
    },
    [[]],
  );
}

test("a variable is assembled from any grid of slices", async () => {
  const lengths = fc.array(fc.constantFrom(1, 2, 3, 70), { minLength: 1, maxLength: 2 });
  const grids = fc.array(lengths, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(grids, async (grid) => {
    const shape = grid.map(([first, second = 0]) => first + second);
    const elementCount = shape.reduce((product, size) => product * size);
    fc.pre(elementCount < 6000);
    const expected = Array.from({ length: elementCount }, (_, i) => i);
    const readData = async (dtype, encodeSlice) =>
      (await readFirst(createPartitioned(dtype, shape, listGridSlices(grid), encodeSlice))).data;

    expect([...(await readData(3, encodeIntegers))]).toEqual(expected);
    const toPairs = (indices) => indices.flatMap((i) => [i, 7]);
    const complex = await readData(8, (indices) => ({ data: Float32Array.from(toPairs(indices)) }));
    expect([...complex]).toEqual(toPairs(expected));
    const halves = await readData(19, (indices) => ({ data: Float16Array.from(indices) }));
    expect([...halves]).toEqual(expected.map(Math.f16round));
    const strings = await readData(7, (indices) => encodeStrings(indices.map(String)));
    expect(strings.toStrings()).toEqual(expected.map(String));
  });
  await fc.assert(property, { seed: 2, numRuns: 30 });
});

test("variants are assembled from slices", async () => {
  const encodeSlice = (indices) =>
    encodeVariants(indices.map((i) => encodeDelimited(1, String(i))));
  const files = createPartitioned(21, [2, 3], listGridSlices([[2], [1, 2]]), encodeSlice);
  expect((await readFirst(files)).data.map(({ typeName }) => typeName)).toEqual([..."012345"]);
});

test.each([
  [1100, 1001],
  [70_000, 1],
])("%i rows of %i and 2 elements may span chunks", async (rowCount, width) => {
  const slices = listGridSlices([[rowCount], [width, 2]]);
  const shape = [rowCount, width + 2];
  const { data } = await readFirst(createPartitioned(3, shape, slices, encodeIntegers));
  expect(data.length).toBe(rowCount * (width + 2));
  expect(data.every((value, i) => value === i)).toBe(true);
});

// prettier-ignore
test.each([
  [[4], [[[0, 2]]], /have 2 elements; expected 4/],
  [[4], [[[0, 2]], [[1, 2]]], /overlap/],
  [[2, 2], [[[0, 1], [0, 2]], [[0, 2], [1, 1]]], /overlap/],
  [[4], [[[0, 2]], [[3, 2]]], /slice 1 with start 3 and length 2 in dimension 0 exceeds int32\[4\]/],
  [[4, 1], [[[0, 4]]], /slice 0 has rank 1; expected 2/],
])("shape %j with slices %j is corrupt", async (shape, slices, pattern) => {
  const files = createPartitioned(3, shape, slices, encodeIntegers);
  await expectRejection(readFirst(files), "CORRUPT_FILE", pattern);
  await expectRejection(validateFirst(files), "CORRUPT_FILE", pattern);
});

test("a slice needs an entry of the variable's dtype", async () => {
  const slices = [[[0, 4]]];
  const [entry] = await listEntries(
    encodeCheckpoint([["v", encodePartitionedEntry(3, [4], slices)]]),
  );
  expect(entry.storage).toMatchObject({ shards: [], slices: 1 });
  await expectRejection(entry.read(), "CORRUPT_FILE", /slice 0 has no index entry/);
  const files = createPartitioned(1, [4], slices, (each) => ({
    dtype: 3,
    ...encodeIntegers(each),
  }));
  await expectRejection(readFirst(files), "CORRUPT_FILE", /slice 0 has dtype/);
});
