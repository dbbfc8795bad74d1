// Neighboring small variables are read together.
import { readFileSync, writeFileSync } from "node:fs";
import { readTensorStatistics } from "tensorproto";
import { expect, test } from "vitest";
import { expectRejection } from "../support/errors.js";
import { listEntries, writeTemporary } from "./support.js";

const DTYPES = ["float32", "float16", "bool", "int4", "float64", "complex64", "float8_e5m2"];

const writeVariables = () =>
  writeTemporary(
    Array.from({ length: 70 }, (_, i) => [`v${100 + i}`, { dtype: DTYPES[i % 7], data: [1, 0] }]),
  );

test("each has its values in its own buffer", async () => {
  for (const entry of await listEntries(await writeVariables())) {
    const { data } = await entry.read();
    expect([[...data], data.buffer.byteLength]).toEqual([[1, 0], data.byteLength]);
    expect("bits" in (await entry.read({ bits: true }))).toBe(/^float(16|8)/.test(entry.dtype));
    expect((await readTensorStatistics(entry)).maximum).toBe(1);
  }
});

test("a corrupt one is an error, and its neighbors are not", async () => {
  const prefix = await writeVariables();
  const shard = `${prefix}.data-00000-of-00001`;
  writeFileSync(shard, readFileSync(shard).with(0, 1));
  const [first, second] = await listEntries(prefix);
  expect((await second.read()).data[0]).toBe(1);
  const error = await expectRejection(first.validate(), "CORRUPT_FILE", /"v100".*checksum/);
  expect(error.file).toBe(shard);
  await expectRejection(second.read({ maxTensorBytes: 4 }), "LIMIT_EXCEEDED", /maxTensorBytes/);
});
