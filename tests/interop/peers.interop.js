import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  decodeTensor,
  encodeTensor,
  Example,
  fromNpy,
  open,
  PredictionLog,
  readSummaries,
  SequenceExample,
  toCsv,
  toExample,
  toNpy,
  toNpz,
  toSafetensors,
  toSequenceExample,
  toTensorProto,
  writeRecords,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { computeDigest } from "../support/digest.js";
import { createTensor, getNumpyDtype, samples, smallFloats } from "../support/exports.js";
import { createTemporaryPath, startPython, writeTemporaryFile } from "./python.js";

const callPython = startPython(new URL("peer.py", import.meta.url));

const computeInitDigest = (dtype, data) => computeDigest(createTensor({ dtype, data }));
const computeNumpyDigest = (tensor) =>
  computeDigest({ ...tensor, dtype: getNumpyDtype(tensor.dtype) });
const indexByDtype = (tensors, convert = (tensor) => tensor) =>
  Object.fromEntries(tensors.map((tensor) => [tensor.dtype, convert(tensor)]));

describe("TensorFlow", () => {
  const newerDtypes = ["int2", "uint2", "float4_e2m1fn"];

  describe.each([false, true])("with typedFields: %s", (typedFields) => {
    test.each(samples.filter(({ dtype }) => !newerDtypes.includes(dtype)))(
      "reads $dtype",
      async (tensor) => {
        const path = await writeTemporaryFile(encodeTensor(tensor, { typedFields }));
        expect(await callPython("parse_tensor", path, tensor.dtype)).toBe(computeDigest(tensor));
      },
    );
  });

  test.each(["none", "gzip", "zlib"])("reads records with compression %s", async (compression) => {
    const records = [0, 1, 3_000_000, 17].map((size) =>
      new Uint8Array(size).map((_, i) => (i * i) >> 7),
    );
    const path = await writeTemporaryFile(writeRecords(records, { compression }));
    expect(
      await callPython("read_records", path, compression.replace("none", "").toUpperCase()),
    ).toEqual(records.map((record) => createHash("sha256").update(record).digest("hex")));
  });

  test("reads a warm-up file", async () => {
    const inputs = indexByDtype(samples.slice(0, 4), (tensor) => toTensorProto(tensor));
    const path = await writeTemporaryFile(
      writeRecords([{ predictLog: { request: { inputs } } }], { type: PredictionLog }),
    );
    expect(await callPython("read_warmup_inputs", path)).toEqual([
      indexByDtype(samples.slice(0, 4), computeDigest),
    ]);
  });

  const types = { at: "float32", id: "int64", word: "string" };
  const rows = [
    { at: [1, 2], id: [-(2n ** 63n)], word: ["é", Uint8Array.of(0, 0xff)] },
    { at: [0.1], id: [1, 2, 3], word: [""] },
    { at: [], id: [], word: [] },
  ];
  const computeColumnDigests = (name) =>
    rows.map((row) => computeInitDigest(types[name], row[name]));
  const columns = Object.fromEntries(
    Object.keys(types).map((name) => [name, computeColumnDigests(name)]),
  );

  test("parses Examples, and an empty feature without a type as any type", async () => {
    const examples = [toExample(rows[0], types), toExample(rows[1], types), toExample(rows[2])];
    const path = await writeTemporaryFile(writeRecords(examples, { type: Example }));
    expect(await callPython("parse_examples", path, types)).toEqual(columns);
  });

  test("parses a SequenceExample", async () => {
    const featureLists = Object.fromEntries(
      Object.keys(types).map((name) => [name, rows.map((row) => row[name])]),
    );
    const example = toSequenceExample({ context: { length: 3n }, featureLists }, types);
    const path = await writeTemporaryFile(SequenceExample.encode(example));
    expect(await callPython("parse_sequence_example", path, { length: "int64" }, types)).toEqual({
      context: { length: computeInitDigest("int64", [3]) },
      featureLists: columns,
    });
  });

  test("writes summaries that tensorproto reads", async () => {
    const directory = createTemporaryPath();
    await callPython("write_summaries", directory);
    const log = await open(join(directory, readdirSync(directory)[0]));
    const values = await Array.fromAsync(readSummaries(log.records()));
    const buckets = [
      { left: 0, right: 2, count: 2 },
      { left: 2, right: 4, count: 1 },
    ];
    expect(values).toMatchObject([
      { tag: "loss", step: 7n, kind: "scalar", value: Math.fround(0.1) },
      { tag: "note", kind: "text", text: ["naïve"] },
      { tag: "picture", kind: "image", width: 5, height: 3 },
      { tag: "weights", kind: "histogram", buckets },
      { tag: "sound", kind: "audio" },
    ]);
    const signatures = [...values[2].images, ...values[4].clips].map((file) =>
      String.fromCharCode(...file.subarray(1, 4)),
    );
    expect(signatures).toEqual(["PNG", "PNG", "IFF"]);
  });
});

describe("ml_dtypes", () => {
  // Every pattern of the top 20 bits, which includes every rounding tie, and the two adjacent floats.
  const patterns = new Uint32Array(3 << 20).map((_, i) => (Math.floor(i / 3) << 12) + (i % 3) - 1);
  const floats = new Float32Array(patterns.buffer);

  test.each(smallFloats)("rounds to %s as tensorproto does", async (dtype) => {
    const data =
      dtype === "float4_e2m1fn" ? floats.filter((value) => !Number.isNaN(value)) : floats;
    const { bits } = decodeTensor(encodeTensor({ dtype, data }, { allowOverflow: true }), {
      bits: true,
    });
    const paths = [
      await writeTemporaryFile(toNpy({ data })),
      await writeTemporaryFile(toNpy({ data: bits })),
    ];
    expect(await callPython("count_misrounded", ...paths, dtype)).toEqual({
      compared: data.length,
      mismatched: 0,
    });
  });
});

describe("NumPy", () => {
  const edgeShapeTensors = [[], [0], [2, 0], [1]].map((shape) =>
    createTensor({ dtype: "int32", shape, data: shape.includes(0) ? [] : [5] }),
  );

  test.each([...samples, ...edgeShapeTensors])("reads .npy of $dtype $shape", async (tensor) => {
    expect(await callPython("load_npy", await writeTemporaryFile(toNpy(tensor)))).toBe(
      computeNumpyDigest(tensor),
    );
  });

  test("reads .npz", async () => {
    const tensors = { ...indexByDtype(samples), "dense/kernel:0": samples[0], 重み: samples[1] };
    expect(await callPython("load_npz", await writeTemporaryFile(toNpz(tensors)))).toEqual(
      Object.fromEntries(
        Object.entries(tensors).map(([name, tensor]) => [name, computeNumpyDigest(tensor)]),
      ),
    );
  });

  test("reads .npz with more than 4 GiB and 65,535 members", async () => {
    const large = { dtype: "uint8", shape: [2 ** 27], data: new Uint8Array(2 ** 27).fill(7) };
    const tensors = Array.from({ length: 66_000 }, (_, i) => [
      `w${i}`,
      i < 33 ? large : samples[0],
    ]);
    expect(
      await callPython("load_npz", await writeTemporaryFile(toNpz(tensors)), ["w32", "w65999"]),
    ).toEqual({
      w32: computeDigest(large),
      w65999: computeDigest(samples[0]),
    });
  });

  const codes = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16 S9 U9".split(" ");

  test.each(codes)(
    "writes %s that tensorproto reads, in each byte order, layout and version",
    async (code) => {
      const path = createTemporaryPath();
      for (const [byteOrder, layout] of ["<C", "<F", ">C", ">F"]) {
        for (const version of [1, 2, 3]) {
          const expected = await callPython("save_npy", path, byteOrder + code, layout, version);
          expect(computeDigest(fromNpy(readFileSync(path)))).toBe(expected);
        }
      }
    },
  );

  test.each(
    samples.filter(({ dtype }) => /^(u?int(8|64)|float(16|32|64)|complex\d+)$/.test(dtype)),
  )("reads CSV of $dtype exactly", async (tensor) => {
    expect(
      await callPython("load_csv", await writeTemporaryFile(toCsv(tensor)), tensor.dtype),
    ).toBe(computeDigest(tensor));
  });
});

test("Python reads CSV of strings", async () => {
  const data = ['a,"b"', "", " é ", "c;d"];
  expect(await callPython("load_csv_text", await writeTemporaryFile(toCsv({ data })))).toEqual(
    data.map((text) => [text]),
  );
});

test("safetensors reads the output of toSafetensors", async () => {
  const tensors = samples.filter(({ dtype }) => dtype !== "string" && dtype !== "complex128");
  const isStoredNatively = ({ dtype }) =>
    ["bfloat16", "float8_e5m2", "float8_e4m3fn"].includes(dtype);
  const path = await writeTemporaryFile(
    toSafetensors(indexByDtype(tensors), { metadata: { format: "tf" } }),
  );
  expect(await callPython("load_safetensors", path)).toEqual(
    indexByDtype(tensors, (tensor) =>
      isStoredNatively(tensor) ? computeDigest(tensor) : computeNumpyDigest(tensor),
    ),
  );
});
