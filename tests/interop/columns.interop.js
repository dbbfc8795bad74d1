import { expect, test } from "vitest";
import { openDataset } from "tensorproto";
import { openRecords, readAllBatches, toPlainColumn } from "../dataset/support.js";
import { MALFORMED_CASES, WIRE_CASES } from "../dataset/wire-cases.js";
import { toHex } from "../support/data.js";
import { createTemporaryPath, startPython } from "./python.js";

const callPython = startPython(new URL("columns.py", import.meta.url));
const toBase64 = (bytes) => Buffer.from(bytes).toString("base64");

/** Returns the one batch of `dataset` in the form of `parse_records`. Floats compare by their bits. */
async function readColumns(dataset, spec) {
  const [{ columns }] = await readAllBatches(dataset, { spec });
  const entries = Object.entries(columns).map(
    ([name, { dtype, data, rowSplits, innerRowSplits }]) => [
      name,
      {
        data: Array.from(dtype === "float32" ? new Int32Array(data.buffer) : data, (value) =>
          dtype === "string" ? toHex(value) : String(value),
        ),
        splits: [rowSplits, innerRowSplits].filter(Boolean).map((splits) => [...splits]),
      },
    ],
  );
  return Object.fromEntries(entries);
}

test.each(WIRE_CASES)("parse_example agrees on %s", async (_, record, dtype) => {
  const defaultValue = dtype === "string" ? "default" : 9;
  for (const x of [{ shape: [-1] }, { shape: [] }, { shape: [], defaultValue }, { shape: [2] }]) {
    const spec = { x: { dtype, ...x } };
    const actual = await readColumns(await openRecords([record]), spec).catch(() => null);
    expect(actual, JSON.stringify(x)).toEqual(
      await callPython("parse_records", [toBase64(record)], spec),
    );
  }
});

test.each(MALFORMED_CASES)("parse_example rejects %s", async (_, record) => {
  const spec = { x: { dtype: "int64", shape: [-1] } };
  expect(await callPython("parse_records", [toBase64(record)], spec)).toBeNull();
});

test.each([false, true])("random shards, with feature lists: %s", async (hasFeatureLists) => {
  const prefix = createTemporaryPath();
  const records = await callPython("write_random_shards", prefix, hasFeatureLists);
  const dataset = await openDataset(`${prefix}@3`, { threads: 2 });
  const spec = await dataset.inferSpec();
  expect(Object.keys(spec)).toHaveLength(hasFeatureLists ? 15 : 12);
  spec.optional_int64 = { dtype: "int64", shape: [], defaultValue: -1 };
  spec.six_float32.shape = [2, 3];
  expect(await readColumns(dataset, spec)).toEqual(
    await callPython("parse_records", records, spec),
  );
});

test("reads the results of serialize_tensor", async () => {
  const path = createTemporaryPath();
  await callPython("write_tensors", path);
  const dataset = await openDataset(path);
  const spec = await dataset.inferSpec({ tensorFeatures: ["t"] });
  const [{ columns }] = await readAllBatches(dataset, { spec });
  expect(toPlainColumn(columns.t)).toEqual({
    dtype: "float16",
    shape: [3, 3],
    data: [0, 1, 2, 0, 1, 2, 3, 4, 5],
    rowSplits: [0, 1, 3],
  });
});
