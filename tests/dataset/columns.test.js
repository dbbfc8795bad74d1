import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeTensor, openDataset, writeRecords } from "tensorproto";
import { concatChunks } from "../support/chunks.js";
import { captureRejection, expectRejection } from "../support/errors.js";
import { encodeRecordFile } from "../support/formats.js";
import { concatBytes, encodeInteger } from "../support/wire.js";
import {
  encodeRow,
  listValues,
  openRecords,
  range,
  readAllBatches,
  readPlainColumns,
} from "./support.js";
import {
  encodeEntry,
  encodeFeatureLists,
  encodeFeatures,
  encodeFloats,
  encodeInt64s,
  encodeSteps,
  encodeStrings,
  MALFORMED_CASES,
  WIRE_CASES,
} from "./wire-cases.js";

const inferSpec = async (records, options) => (await openRecords(records)).inferSpec(options);
const createShard = (name, rows) => new File([encodeRecordFile(rows.map(encodeRow))], name);

describe("TensorFlow's values", () => {
  test.each(WIRE_CASES)("%s", async (_, record, dtype, values, fixedValues = values) => {
    const spec = { x: { dtype, shape: [-1] } };
    if (fixedValues.length > 0) spec.fixed = { dtype, shape: [fixedValues.length], key: "x" };
    const { x, fixed } = await readPlainColumns([record], spec);
    expect(x).toEqual({
      dtype,
      shape: [values.length],
      data: values,
      rowSplits: [0, values.length],
    });
    expect(fixed?.data ?? []).toEqual(fixedValues);
  });

  test.each(MALFORMED_CASES)("%s is an error", async (_, record) => {
    const spec = { x: { dtype: "int64", shape: [-1] } };
    await expectRejection(
      readPlainColumns([encodeRow({}), record], spec),
      "INVALID_BINARY",
      /record 1/,
    );
  });

  test("random rows in any key order, at any batch size", async () => {
    const lists = {
      int64: fc.array(
        fc.oneof(
          fc.bigInt(0n, 200n),
          fc.bigInt(0n, 2n ** 28n),
          fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
        ),
        { size: "large", maxLength: 150 },
      ),
      float32: fc.array(fc.float()),
      string: fc.array(
        fc.nat(2100).map((length) => "abc".repeat(length).slice(0, length >> (length % 8))),
      ),
    };
    const encoders = { int64: encodeInt64s, float32: encodeFloats, string: encodeStrings };
    const dtypes = Object.keys(lists);
    const row = fc.tuple(fc.shuffledSubarray(dtypes), fc.record(lists));
    const spec = Object.fromEntries(dtypes.map((dtype) => [dtype, { dtype, shape: [-1] }]));
    const property = fc.asyncProperty(
      fc.array(row),
      fc.integer({ min: 1, max: 5 }),
      async (rows, batchSize) => {
        const records = rows.map(([keys, values]) =>
          encodeFeatures(...keys.map((key) => encodeEntry(key, encoders[key](...values[key])))),
        );
        const batches = await readAllBatches(await openRecords(records), { spec, batchSize });
        for (const dtype of dtypes) {
          const actual = batches.flatMap(({ rowCount, columns: { [dtype]: column } }) =>
            range(rowCount).map((i) =>
              listValues(column).slice(column.rowSplits[i], column.rowSplits[i + 1]),
            ),
          );
          expect(actual).toEqual(
            rows.map(([keys, values]) => (keys.includes(dtype) ? values[dtype] : [])),
          );
        }
      },
    );
    await fc.assert(property, { seed: 13, numRuns: 25 });
  });
});

describe("inferSpec", () => {
  test("gives each feature the narrowest shape, in name order", async () => {
    const spec = await inferSpec([
      encodeRow({ varying: ["a"], pair: Float32Array.of(1, 2), label: 1n, optional: 1n, none: [] }),
      encodeRow({
        varying: ["a", "b"],
        pair: Float32Array.of(3, 4),
        label: 0n,
        ["__proto__"]: "p",
      }),
    ]);
    expect(Object.entries(spec)).toEqual([
      ["__proto__", { dtype: "string", shape: [-1] }],
      ["label", { dtype: "int64", shape: [] }],
      ["optional", { dtype: "int64", shape: [-1] }],
      ["pair", { dtype: "float32", shape: [2] }],
      ["varying", { dtype: "string", shape: [-1] }],
    ]);
  });

  test("reads every record, unless it is told to sample", async () => {
    const records = [...Array(600).fill(encodeRow({ x: 1n })), encodeRow({ x: [1n, 2n] })];
    expect((await inferSpec(records)).x.shape).toEqual([-1]);
    expect((await inferSpec(records, { sampleSize: 600 })).x.shape).toEqual([]);
  });

  test("a type conflict names both records, within a shard and between two", async () => {
    const [integer, float] = [{ x: 1n }, { x: Float32Array.of(1) }];
    const first = createShard("a.tfrecord", [{}, integer]);
    for (const [shards, file, record] of [
      [[first, createShard("b.tfrecord", [{}, {}, float])], "b.tfrecord", 2],
      [[createShard("a.tfrecord", [{}, integer, {}, float])], "a.tfrecord", 3],
    ]) {
      const error = await captureRejection((await openDataset(shards)).inferSpec());
      expect(error).toMatchObject({ code: "WRONG_TYPE", path: 'feature["x"]', file, record });
      expect(error.reason).toContain(
        `int64 in record 1 of "a.tfrecord", but float32 in record ${record} of "${file}"`,
      );
    }
  });

  test("stops at the limit of distinct features", async () => {
    const entry = encodeEntry("000000");
    const entries = Buffer.alloc(500_001 * entry.length, entry);
    for (let i = 0; i <= 500_000; i++)
      entries.latin1Write(String(100_000 + i), i * entry.length + 4);
    const file = await concatChunks(writeRecords([encodeFeatures(entries)]));
    await expectRejection(
      (await openDataset(file)).inferSpec(),
      "LIMIT_EXCEEDED",
      /500001 distinct/,
    );
  });

  test("rejects records of another message type", async () => {
    await expectRejection(inferSpec([encodeInteger(2, 7)]), "WRONG_TYPE", /expected an Example/);
  });

  test("takes the shapes that TensorFlow Datasets declares, where the records have them", async () => {
    const declare = (...dimensions) => ({ tensor: { shape: { dimensions }, dtype: "int32" } });
    const features = { grid: declare(2, 2), boxes: declare(-1, 2), outdated: declare(5) };
    const info = { name: "d", splits: [{ name: "train", shardLengths: [1] }] };
    const values = [1n, 2n, 3n, 4n];
    const dataset = await openDataset([
      new File([JSON.stringify(info)], "dataset_info.json"),
      new File([JSON.stringify({ featuresDict: { features } })], "features.json"),
      createShard("d-train.tfrecord-00000-of-00001", [
        { grid: values, boxes: values, outdated: values },
      ]),
    ]);
    const [{ columns }] = await readAllBatches(dataset);
    expect(columns.grid.shape).toEqual([1, 2, 2]);
    expect(columns.boxes).toMatchObject({ shape: [2, 2], rowSplits: Uint32Array.of(0, 2) });
    expect(columns.outdated.shape).toEqual([1, 4]);
  });
});

describe("a spec", () => {
  const records = [
    encodeRow({ x: [1n, 2n] }),
    encodeRow({}),
    encodeRow({ x: new BigInt64Array() }),
  ];

  test("tells a missing feature from an empty list", async () => {
    const { x } = await readPlainColumns(records, undefined, { markMissing: true });
    expect(x).toMatchObject({ rowSplits: [0, 2, 2, 2], missing: [0, 1, 0] });
  });

  test.each([
    [{ shape: [2], defaultValue: [7, 8n] }, [1n, 2n, 7n, 8n]],
    [{ shape: [2, 1], defaultValue: -1 }, [1n, 2n, -1n, -1n]],
    [{ shape: [-1], defaultValue: [9] }, [1n, 2n, 9n]],
  ])("fills in a missing feature: %o", async (feature, data) => {
    const { x } = await readPlainColumns(records.slice(0, 2), {
      x: { dtype: "int64", ...feature },
    });
    expect(x.data).toEqual(data);
  });

  test("takes a long string as a default", async () => {
    const defaultValue = "d".repeat(3000);
    const { y } = await readPlainColumns(records, {
      y: { dtype: "string", shape: [], defaultValue },
    });
    expect(y.data).toEqual(Array(3).fill(defaultValue));
  });

  test.each([
    [{ dtype: "float32", shape: [-1] }, "WRONG_TYPE", 0],
    [{ dtype: "int64", shape: [2] }, "MISSING_FIELD", 1],
    [{ dtype: "int64", shape: [2], defaultValue: 0 }, "INVALID_VALUE", 2],
    [{ dtype: "int64", shape: [-1, 3] }, "INVALID_VALUE", 0],
  ])("that a record breaks names the file, record and feature: %o", async (x, code, record) => {
    const dataset = await openDataset(new File([encodeRecordFile(records)], "a.tfrecord"));
    const offset = encodeRecordFile(records.slice(0, record)).length;
    const error = await captureRejection(readAllBatches(dataset, { spec: { x } }));
    expect(error).toMatchObject({ code, file: "a.tfrecord", record, offset, path: 'feature["x"]' });
  });

  test.each([
    [null, /must be an object/],
    [{ dtype: "int32", shape: [] }, /dtype must be/],
    [{ dtype: "int64" }, /shape must be/],
    [{ dtype: "int64", shape: [2, -1] }, /invalid shape \[2, -1\]/],
    [{ dtype: "int64", shape: [-1, 0] }, /invalid shape/],
    [{ dtype: "int64", shape: [], featureList: true }, /-1 for the steps/],
    [{ dtype: "int64", shape: [], defaultvalue: 0 }, /did you mean defaultValue/],
    [{ dtype: "int64", shape: [], defaultValue: 0.5 }, /0\.5/],
    [{ dtype: "int64", shape: [3], defaultValue: [1, 2] }, /2 values/],
  ])("is checked: %o", async (x, pattern) => {
    await expectRejection(readPlainColumns(records, { x }), "INVALID_ARGUMENT", pattern);
  });

  test("whose defaults exceed the limit is rejected before they are allocated", async () => {
    const y = { dtype: "int64", shape: [2 ** 30], defaultValue: 0 };
    await expectRejection(readPlainColumns(records, { y }), "LIMIT_EXCEEDED", /maxTensorBytes/);
  });
});

describe("SequenceExamples", () => {
  const records = [
    concatBytes(
      encodeFeatures(encodeEntry("id", encodeInt64s(7))),
      encodeFeatureLists(
        encodeEntry("id", encodeSteps(encodeInt64s(1), encodeInt64s(2))),
        encodeEntry(
          "words",
          encodeSteps(encodeStrings("a", "b"), new Uint8Array(), encodeStrings("c")),
        ),
        encodeEntry("xy", encodeSteps(encodeFloats(1, 2))),
      ),
    ),
    concatBytes(
      encodeFeatures(encodeEntry("id", encodeInt64s(8))),
      encodeFeatureLists(encodeEntry("xy")),
    ),
  ];

  test("have a second level of row splits where the steps vary", async () => {
    const list = { featureList: true, missing: [0, 1] };
    expect(await readPlainColumns(records, undefined, { markMissing: true })).toEqual({
      id: { dtype: "int64", shape: [2], data: [7n, 8n], missing: [0, 0] },
      id_list: {
        ...list,
        key: "id",
        dtype: "int64",
        shape: [2],
        data: [1n, 2n],
        rowSplits: [0, 2, 2],
      },
      words: {
        ...list,
        dtype: "string",
        shape: [3],
        data: ["a", "b", "c"],
        rowSplits: [0, 3, 3],
        innerRowSplits: [0, 2, 2, 3],
      },
      xy: {
        ...list,
        dtype: "float32",
        shape: [1, 2],
        data: [1, 2],
        rowSplits: [0, 1, 1],
        missing: [0, 0],
      },
    });
  });

  test("name the step that breaks the spec", async () => {
    const words = { dtype: "string", shape: [-1, 2], featureList: true };
    const error = await captureRejection(readPlainColumns(records, { words }));
    expect(error).toMatchObject({
      path: 'feature_list["words"].feature[1]',
      expected: "2",
      actual: "0",
    });
  });
});

describe("serialized tensors", () => {
  const records = [
    { shape: [1, 2], data: Float64Array.of(1, 2) },
    { shape: [2, 2], data: Float64Array.of(3, 4, 5, 6) },
  ].map((tensor) => encodeRow({ t: encodeTensor(tensor) }));
  const readTensors = async (rows, shape, dtype = "float64") =>
    (await readPlainColumns(rows, { t: { encoding: "tensor", dtype, shape } })).t;
  const data = [1, 2, 3, 4, 5, 6];

  test("are stacked, or concatenated where their shape varies", async () => {
    expect(await readTensors([records[0], records[0]], [1, 2])).toEqual({
      dtype: "float64",
      shape: [2, 1, 2],
      data: [1, 2, 1, 2],
    });
    expect(await readTensors(records, [-1, 2])).toMatchObject({
      shape: [3, 2],
      data,
      rowSplits: [0, 1, 3],
    });
    expect(await readTensors(records, [-1, -1])).toMatchObject({
      shape: [6],
      rowSplits: [0, 2, 6],
      rowShapes: [
        [1, 2],
        [2, 2],
      ],
    });
  });

  test("are inferred on request", async () => {
    const spec = await inferSpec(records, { tensorFeatures: ["t"] });
    expect(spec).toEqual({ t: { encoding: "tensor", dtype: "float64", shape: [-1, 2] } });
    await expectRejection(inferSpec(records, { tensorFeatures: ["u"] }), "INVALID_ARGUMENT", /"u"/);
    const mixed = [
      ...records,
      encodeRow({ t: encodeTensor({ shape: [1, 1], data: Int8Array.of(1) }) }),
    ];
    await expectRejection(
      inferSpec(mixed, { tensorFeatures: ["t"] }),
      "WRONG_TYPE",
      /record 2.*record 0/,
    );
  });

  test("must have the dtype and shape of the spec", async () => {
    await expectRejection(
      readTensors(records, [1, 2]),
      "INVALID_VALUE",
      /record 1.*float64\[2, 2\]/,
    );
    await expectRejection(readTensors(records, [-1, 2], "int8"), "WRONG_TYPE", /record 0/);
  });
});
