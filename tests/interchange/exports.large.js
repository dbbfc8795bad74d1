// Tensors of more than 2 GiB, with the default limits.
import { expect, test } from "vitest";
import { runCapped } from "../support/subprocess.js";

async function exportTensor(library, { format, dtype }) {
  const bytes = new Uint8Array(2 ** 31 + 16).fill(1, -2);
  const tensor =
    dtype === "float16" ? { dtype, bits: new Uint16Array(bytes.buffer) } : { dtype, data: bytes };
  const chunks = format === "toNpy" ? [library.toNpy(tensor)] : library[format]({ tensor });
  let size = 0;
  let hasLastValues = false;
  for await (const chunk of chunks) {
    size += chunk.length;
    hasLastValues ||= size > bytes.length && chunk.at(-1) === 1 && chunk.at(-2) === 1;
  }
  return { overhead: size - bytes.length, hasLastValues };
}

test.for([
  { format: "toNpy", dtype: "float16", megabytes: 4800 },
  { format: "toNpz", dtype: "uint8", megabytes: 2800 },
  { format: "toSafetensors", dtype: "bool", megabytes: 2800 },
])("$format exports $dtype", { timeout: 300_000 }, ({ megabytes, ...argument }) => {
  const result = runCapped(exportTensor, argument, { megabytes, seconds: 280 });
  expect(result.hasLastValues).toBe(true);
  expect(result.overhead).toBeLessThan(300);
});
