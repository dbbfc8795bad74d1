import { importDataset, openDataset } from "tensorproto";
import { describe, expect, test } from "vitest";
import { computeDigest } from "../support/digest.js";
import { createTensor } from "../support/exports.js";
import { encodeRecords, exportTable, importTable } from "../tables/support.js";
import { createTemporaryPath, startPython, writeTemporaryFile } from "./python.js";

const callPython = startPython(new URL("tables.py", import.meta.url), "dataframes");
const callTensorFlow = startPython(new URL("peer.py", import.meta.url));

const floats = (...values) => Float32Array.of(...values);

async function readExport(reader, records) {
  const [, format] = reader.split(" ");
  const table = await exportTable(await encodeRecords(records), format);
  return callPython("read_table", reader, await writeTemporaryFile(table));
}

async function importWritten(name, createArguments) {
  const path = createTemporaryPath();
  await callPython(name, ...createArguments(path));
  return importTable([path]);
}

describe("our files are read by", () => {
  test.each(["pyarrow parquet", "pyarrow arrow", "pyarrow arrow-stream", "duckdb parquet"])(
    "%s",
    async (reader) => {
      const records = [
        {
          context: { id: 2n ** 63n - 1n, x: floats(NaN), text: "é", list: [1n, -2n] },
          featureLists: { steps: [floats(0.5), floats()] },
        },
        { context: { x: floats(-0), raw: Uint8Array.of(0xff), list: new BigInt64Array() } },
        { context: { id: 0n, x: floats(-Infinity), text: "" }, featureLists: { steps: [] } },
      ];
      expect(await readExport(reader, records)).toEqual({
        id: ["9223372036854775807", null, "0"],
        x: ["nan", "-0.0", "-inf"],
        text: ["'é'", null, "''"],
        raw: [null, "0xff", null],
        list: [["1", "-2"], [], null],
        steps: [[["0.5"], []], null, []],
      });
    },
  );

  test.each(["pyarrow csv", "duckdb csv"])("%s", async (reader) => {
    const records = [
      { context: { id: 2n ** 63n - 1n, x: floats(2), text: 'a,"b"\nc' } },
      { context: { x: floats(NaN), text: "é" } },
      { context: { id: -1n, x: floats(Infinity) } },
    ];
    expect(await readExport(reader, records)).toEqual({
      id: ["9223372036854775807", null, "-1"],
      x: ["2.0", "nan", "inf"],
      text: [`'a,"b"\\nc'`, "'é'", null],
    });
  });

  test.each(["pyarrow jsonl", "duckdb jsonl"])("%s", async (reader) => {
    const records = [
      { context: { id: 2n ** 63n - 1n, x: floats(2, 0.5) } },
      { context: { x: floats(), text: "é" } },
    ];
    expect(await readExport(reader, records)).toEqual({
      id: [["9223372036854775807"], null],
      x: [["2.0", "0.5"], []],
      text: [null, ["'é'"]],
    });
  });
});

describe("we read", () => {
  const writers = [
    ["parquet", { compression: "snappy" }],
    ["parquet", { compression: "zstd", data_page_version: "2.0" }],
    ["parquet", { compression: "gzip", use_dictionary: false, data_page_size: 1000 }],
    ["parquet", { compression: "brotli", row_group_size: 20_000 }],
    ["parquet", { compression: "lz4", use_compliant_nested_type: false }],
    ["arrow", { compression: "lz4" }],
    ["arrow", { compression: "zstd" }],
    ["stream", { max_chunksize: 2000 }],
    ["duckdb", {}],
  ];

  test.each(writers)("every column type from %s %j", async (writer, options) => {
    expect(await importWritten("write_typed_table", (path) => [writer, path, options])).toEqual([
      {
        int8: "int64 [-1]",
        uint32: "int64 [4294967295]",
        int64: "int64 [-9223372036854775808]",
        uint64: "int64 [9223372036854775807]",
        bool: "int64 [1]",
        half: "float32 [0.5]",
        double: "float32 [NaN]",
        decimal: "float32 [1.25]",
        digits: "int64 [4611686018427387905]",
        date: "int64 [2]",
        moment: "int64 [1000000]",
        text: "string ['é']",
        view: "string ['longer than twelve bytes']",
        bytes: "string [0xff00]",
        category: "string ['a']",
        list: "int64 [1,2]",
        large: "string ['a']",
        fixed: "float32 [1,2]",
        "steps[]": ["int64 [1]", "int64 []"],
        "user/id": "int64 [1]",
        "map/key": "string ['k']",
        "map/value": "int64 [1]",
      },
      {},
      {
        int8: "int64 [2]",
        uint32: "int64 [0]",
        int64: "int64 [9223372036854775807]",
        uint64: "int64 [0]",
        bool: "int64 [0]",
        half: "float32 [-2]",
        double: "float32 [-Infinity]",
        decimal: "float32 [-2]",
        digits: "int64 [-1]",
        date: "int64 [0]",
        moment: "int64 [1]",
        text: "string ['']",
        view: "string ['b']",
        bytes: "string ['ab']",
        category: "string ['b']",
        list: "int64 []",
        large: "string ['b','']",
        fixed: "float32 [3,4]",
        "steps[]": [],
        "map/key": "string []",
        "map/value": "int64 []",
      },
    ]);
  });

  test.each(writers)("many pages and batches from %s %j", async (writer, options) => {
    const rowCount = 70_000;
    const createArguments = (path) => [writer, path, options, rowCount];
    const records = await importWritten("write_long_table", createArguments);
    const expected = Array.from({ length: rowCount }, (_, i) => {
      const tokens = Array.from({ length: i % 5 }, (_, j) => i + j);
      return i % 7 ? { word: `string ['w${i % 97}']`, tokens: `int64 [${tokens}]` } : {};
    });
    expect(JSON.stringify(records, ["word", "tokens"])).toBe(JSON.stringify(expected));
  });

  test.each([
    ["to_parquet", {}],
    ["to_feather", {}],
    ["to_csv", { index: false }],
    ["to_csv", { index: false, sep: ";", decimal: ",", encoding: "utf-16" }],
    ["to_json", { orient: "records", lines: true }],
  ])("pandas' %s %j", async (method, options) => {
    expect(await importWritten("write_data_frame", (path) => [method, path, options])).toEqual([
      { id: "int64 [1]", score: "float32 [0.5]", ok: "int64 [1]", city: "string ['a,b']" },
      { id: "int64 [2]", score: "float32 [2]", ok: "int64 [0]" },
    ]);
  });
});

describe.each(["parquet", "arrow"])("we reject, in %s,", (writer) => {
  test.each([
    ["null element", 'row 2, column "x": a feature cannot hold null in a list'],
    ["null step", 'row 2, column "x": a feature cannot hold null in a list'],
    ["uint64", 'row 2, column "x": int64 cannot hold 9223372036854775808'],
    ["overflow", 'row 2, column "x": float32 cannot hold 1e+300'],
    ["large ID", 'row 2, column "x": float32 cannot hold 16777217'],
    ["three levels", 'column "x": a feature cannot hold a third level of lists'],
  ])("%s", async (kind, message) => {
    const imported = importWritten("write_unsupported_table", (path) => [kind, writer, path]);
    await expect(imported).rejects.toThrow(message);
  });
});

describe("TensorFlow reads", () => {
  const getDigest = (dtype, ...data) => computeDigest(createTensor({ dtype, data }));

  test("the Examples of an import", async () => {
    const [table, output] = [createTemporaryPath(), `${createTemporaryPath()}.tfrecord`];
    await callPython("write_typed_table", "parquet", table, {});
    await importDataset(table, output, { columns: ["int64", "fixed", "large"] });
    const types = { int64: "int64", fixed: "float32", large: "string" };
    expect(await callTensorFlow("parse_examples", output, types)).toEqual({
      int64: [[-(2n ** 63n)], [], [2n ** 63n - 1n]].map((row) => getDigest("int64", ...row)),
      fixed: [[1, 2], [], [3, 4]].map((row) => getDigest("float32", ...row)),
      large: [["a"], [], ["b", ""]].map((row) => getDigest("string", ...row)),
    });
  });

  test("a SequenceExample of an import", async () => {
    const output = `${createTemporaryPath()}.tfrecord`;
    await importDataset(Buffer.from('{"id":7,"steps":[[1,300],[]]}'), output);
    const [[record]] = await Array.fromAsync((await openDataset(output)).readRecords());
    const path = await writeTemporaryFile(record);
    expect(
      await callTensorFlow("parse_sequence_example", path, { id: "int64" }, { steps: "int64" }),
    ).toEqual({
      context: { id: getDigest("int64", 7n) },
      featureLists: { steps: [getDigest("int64", 1n, 300n), getDigest("int64")] },
    });
  });
});
