import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { encodeExamples, Example, importDataset, open, toExample, toJsonLines } from "tensorproto";
import { describe, expect, test } from "vitest";
import { createPath, describeRecords, encodeRecords, exportTable, importTable } from "./support.js";

const floats = (...values) => Float32Array.of(...values);
const int64s = (...values) => BigInt64Array.of(...values);

const scalars = [
  { id: 2n ** 63n - 1n, whole: floats(3), digits: "007", odd: floats(NaN), text: 'a,"b"\r\n=c' },
  { id: -(2n ** 63n), whole: floats(-0), digits: "12", odd: floats(-Infinity), text: "" },
  { id: 0n, whole: floats(1e30), digits: "1,5", name: "NaN", flag: "true" },
  { id: 1n, odd: floats(Infinity), text: "é😀\0\u2028", ["__proto__"]: "1.0" },
].map((context) => ({ context }));

const lists = [
  {
    tokens: int64s(1n, -1n, 300n),
    image: Uint8Array.of(0xff, 0),
    empty: floats(),
    tags: ["a", ""],
  },
  { tokens: int64s(), image: Uint8Array.of(), empty: floats(), nan: floats(NaN, NaN) },
  { image: "text", tags: ["Infinity"] },
  {},
].map((context) => ({ context }));

const sequences = [
  { context: { x: 1n }, featureLists: { x: [floats(1, 2), floats()], words: [["a"], ["b"]] } },
  { context: {}, featureLists: { x: [], none: [int64s()] } },
  { context: { x: 2n }, featureLists: { words: [[Uint8Array.of(0x80)]] } },
];

async function expectRoundTrip(bytes, format) {
  const imported = await importTable(await exportTable(bytes, format));
  expect(imported).toEqual(await describeRecords(bytes));
}

describe.each(["parquet", "arrow", "arrow-stream", "jsonl", "csv"])("%s", (format) => {
  const inputs = format === "csv" ? { scalars } : { scalars, lists, sequences };
  test.each(Object.keys(inputs))("keeps the values and types of %s", async (name) => {
    await expectRoundTrip(await encodeRecords(inputs[name]), format);
  });

  test("keeps random scalars", async () => {
    const symbols = fc.constantFrom(..."=+-@'\";,\r\n\t (|!.1e0aN");
    const record = fc.record(
      {
        i: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
        f: fc.float().map((value) => floats(value)),
        s: fc.string({ unit: symbols, maxLength: 6 }),
      },
      { requiredKeys: ["s"] },
    );
    const records = await fc.sample(fc.record({ context: record }), { seed: 1, numRuns: 400 });
    await expectRoundTrip(await encodeRecords(records), format);
  });

  test("imports a stream that arrives in small chunks", async () => {
    const bytes = await encodeRecords(scalars);
    const table = await exportTable(bytes, format);
    const chunks = Array.from({ length: table.length / 7 + 1 }, (_, i) =>
      table.subarray(7 * i, 7 * i + 7),
    );
    expect(await importTable(Readable.from(chunks))).toEqual(await describeRecords(bytes));
  });

  test("selects columns, and reports a misspelled one", async () => {
    const bytes = await encodeRecords(scalars.slice(0, 1));
    const expected = [{ digits: "string ['007']" }];
    const options = { columns: ["digits"] };
    expect(await importTable(await exportTable(bytes, format, options))).toEqual(expected);
    const table = await exportTable(bytes, format);
    expect(await importTable(table, options)).toEqual(expected);
    const misspelled = { columns: ["digit"] };
    await expect(exportTable(bytes, format, misspelled)).rejects.toThrow("did you mean digits?");
    await expect(importTable(table, misspelled)).rejects.toThrow('there is no column "digit"');
  });

  test("keeps a dataset of many batches", async () => {
    const ids = BigInt64Array.from({ length: 70_000 }, (_, i) => BigInt(i));
    const bytes = encodeExamples({ columns: { id: ids } });
    const output = createPath(".tfrecord");
    await importDataset(await exportTable(bytes, format), output);
    expect(readFileSync(output).equals(bytes)).toBe(true);
  });
});

test.each(["parquet", "arrow"])("rejects a truncated %s file", async (format) => {
  const table = await exportTable(await encodeRecords(lists), format);
  await expect(importTable(table.subarray(0, table.length / 2))).rejects.toMatchObject({
    code: format === "arrow" ? "TRUNCATED" : "CORRUPT_FILE",
  });
});

test.each(["parquet", "arrow"])(
  "gives only library errors for a corrupt %s file",
  async (format) => {
    const table = await exportTable(await encodeRecords(sequences), format);
    const names = new Set();
    for (let position = 8; position < table.length; position += 29) {
      const corrupt = Uint8Array.from(table).with(position, table[position] ^ 0x55);
      await importTable(corrupt).catch((error) => names.add(error.name));
    }
    expect([...names]).toEqual(["TensorProtoError"]);
  },
);

test("a spec fixes the columns of an export, and fills in defaults", async () => {
  const spec = { whole: { dtype: "float32", shape: [], defaultValue: 7 } };
  const table = await exportTable(await encodeRecords(scalars), "csv", { spec });
  expect(table.toString()).toBe("whole\n3.0\n-0.0\n1e+30\n7.0\n");
});

test("progress ascends to the size of the input", async () => {
  const bytes = await encodeRecords(scalars);
  const reports = [];
  const onProgress = ({ bytesRead, totalBytes }) => reports.push(bytesRead / totalBytes);
  const table = await exportTable(bytes, "csv", { onProgress });
  expect([reports.at(-1), reports]).toEqual([1, reports.toSorted()]);
  reports.length = 0;
  await importTable(table, { onProgress });
  expect([reports.at(-1), reports]).toEqual([1, reports.toSorted()]);
});

describe("the lines of toJsonLines", () => {
  const formatLines = async (bytes, options) => {
    const file = await open(bytes);
    return buffer(toJsonLines(file.records(), file.messageType, options));
  };

  describe.each([true, false])("with features: %s", (features) => {
    test.each(Object.entries({ scalars, lists, sequences }))("keep %s", async (_, records) => {
      const bytes = await encodeRecords(records);
      const lines = gzipSync(await formatLines(bytes, { features }));
      expect(await importTable(lines)).toEqual(await describeRecords(bytes));
    });
  });

  test("equal those of exportDataset", async () => {
    const bytes = await encodeRecords(scalars);
    expect(String(await exportTable(bytes, "jsonl"))).toBe(
      String(await formatLines(bytes, { features: true })),
    );
  });

  test("omit a feature without a kind, which is missing and not empty", async () => {
    const examples = [toExample({ a: [], b: 1n })];
    expect(await text(toJsonLines(examples, Example, { features: true }))).toBe('{"b":[1]}\n');
  });

  test("state a dtype only if no line shows it", async () => {
    const records = [{ a: floats(), b: floats(), c: "NaN" }, { a: floats(1) }];
    const examples = records.map((features) => toExample(features));
    expect(await text(toJsonLines(examples, Example, { features: true }))).toBe(
      '{"a":[],"b":[],"c":["NaN"]}\n{"a":[1.0],"$dtypes":{"b":"float32","c":"string"}}\n',
    );
  });
});
