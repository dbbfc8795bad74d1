import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { runCapped } from "../support/subprocess.js";

test("writing and reading take the memory of one tensor", () => {
  const lengths = runCapped(
    async ({ open, writeCheckpoint }, prefix) => {
      function* generateTensors() {
        for (const name of "abc") yield [name, { data: new Uint8Array(2 ** 28).fill(1) }];
      }
      await writeCheckpoint(prefix, generateTensors());
      const readLength = async ({ read }) => (await read()).data.length;
      return Array.fromAsync((await open(prefix)).tensors(), readLength);
    },
    `${createTemporaryDirectory()}/ckpt`,
    { megabytes: 450 },
  );
  expect(lengths).toEqual(Array(3).fill(2 ** 28));
});
