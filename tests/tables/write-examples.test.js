import { readFileSync } from "node:fs";
import { encodeExamples, openDataset, writeExamples } from "tensorproto";
import { expect, test } from "vitest";
import { createPath, describeRecords, encodeRecords } from "./support.js";

test("gives the bytes of the general encoder, for varints of every size", async () => {
  const values = Array.from({ length: 64 }, (_, bit) =>
    [-1n, 0n].map((d) => (1n << BigInt(bit)) + d),
  );
  const sizes = BigInt64Array.from(values.flat());
  const mixed = BigInt64Array.from({ length: 999 }, (_, i) => sizes[(i * i + (i >> 2)) % 44]);
  const small = mixed.map((value, i) => (i === 500 ? 128n : value % 128n));
  const short = mixed.map((value) => value % 2n ** 21n);
  const rows = [
    sizes,
    mixed,
    small,
    short,
    sizes.subarray(0, 0),
    ...Array.from(sizes, (value) => [value]),
  ];
  const rowSplits = [0];
  for (const row of rows) rowSplits.push(rowSplits.at(-1) + row.length);
  const text = rows.map((_, i) => "é".repeat(i * i));
  const columns = { a: { data: rows.flatMap((row) => [...row]), rowSplits }, b: text };
  const expected = await encodeRecords(rows.map((a, i) => ({ context: { a, b: text[i] } })));
  expect(expected.equals(encodeExamples({ columns }))).toBe(true);
});

test("takes every form of column", async () => {
  const columns = {
    flag: [true, false],
    id: Int32Array.of(-1, 2),
    pair: { dtype: "float32", shape: [2, 2], data: [1, 2, 3, 4] },
    name: { data: ["a", Uint8Array.of(0xff)], missing: [1, 0] },
    steps: { data: [1n, 2n, 3n], rowSplits: [0, 2, 2], innerRowSplits: [0, 1, 3] },
  };
  expect(await describeRecords(encodeExamples({ columns }))).toEqual([
    {
      flag: "int64 [1]",
      id: "int64 [-1]",
      pair: "float32 [1,2]",
      "steps[]": ["int64 [1]", "int64 [2,3]"],
    },
    {
      flag: "int64 [0]",
      id: "int64 [2]",
      pair: "float32 [3,4]",
      name: "string [0xff]",
      "steps[]": [],
    },
  ]);
});

test("writes the batches of readBatches as they were read", async () => {
  const bytes = await encodeRecords([
    { context: { a: [1n, 2n], x: "s" }, featureLists: { x: [Float32Array.of(1, 2)] } },
    { context: { x: "t" }, featureLists: { x: [Float32Array.of(3, 4), Float32Array.of(5, 6)] } },
  ]);
  const output = createPath(".tfrecord");
  const batches = (await openDataset(bytes)).readBatches({ markMissing: true, batchSize: 1 });
  expect((await writeExamples(output, batches)).recordCount).toBe(2);
  expect(readFileSync(output)).toEqual(bytes);
});

test.each([
  [{ a: [1n], b: [1n, 2n] }, 'column "b": expected 1 rows, but got 2'],
  [{ a: [1] }, "1 could be float32 or int64"],
  [{ a: [1n, "x"] }, 'column "a": row 1: int64 cannot hold "x"'],
  [{ a: { dtype: "int64", data: [0.5] } }, "int64 cannot hold 0.5"],
  [{ a: BigUint64Array.of(2n ** 63n) }, "int64 cannot hold 9223372036854775808"],
  [{ a: Float64Array.of(1e300) }, "float32 cannot hold 1e+300"],
  [{ a: ["\ud800"] }, "string cannot hold"],
  [{ a: { data: [1n], rowSplits: [0, 2] } }, "rowSplits must ascend from 0 to 1"],
  [{ a: { data: [1n], rowSplits: [0, 5, 1] } }, "rowSplits[2] is 1"],
  [{ a: { data: [1n], shape: [1, 2] } }, "expected 2 values for its shape"],
  [{ a: { data: [1n], missing: [] } }, "expected 1 elements of missing"],
  [{ a: { data: [1n], rowsplits: [0, 1] } }, 'but got "rowsplits"'],
  [{ a: { data: [1n], featureList: true } }, "a feature list needs rowSplits"],
  [{ a: [1n], b: { data: [1n], key: "a" } }, "distinct feature names"],
  [{ a: null }, "expected an array, a typed array or a StringList"],
])("rejects invalid columns (%#)", (columns, message) => {
  expect(() => encodeExamples({ columns })).toThrow(message);
});

test("names the record that exceeds maxMessageBytes", () => {
  const columns = { a: ["", "x".repeat(100)] };
  expect(() => encodeExamples({ columns }, { maxMessageBytes: 50 })).toThrow(
    expect.objectContaining({ code: "LIMIT_EXCEEDED", record: 1 }),
  );
});
