import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { runCapped } from "../support/subprocess.js";
import { writeSparseCheckpoint } from "./sparse.js";

function runWithSparseVariable(variable, main, megabytes) {
  const directory = createTemporaryDirectory();
  writeSparseCheckpoint(directory, variable);
  return runCapped(main, directory, { megabytes, seconds: 500 });
}

async function readEnds({ open }, directory) {
  const [entry] = await Array.fromAsync((await open(directory)).tensors());
  const { data } = await entry.read();
  return [data.length, data[0], data.at(-1)];
}

const size = 2 ** 32 + 8;

test("a variable over 4 GiB is read by default, in the memory of its result", () => {
  const variable = { dtype: 4, shape: [size], size };
  expect(runWithSparseVariable(variable, readEnds, 4096 + 300)).toEqual([size, 1, 2]);
});

test("a float16 variable that widens to over 2 GiB is read by default", () => {
  const count = 2 ** 29 + 4;
  const variable = { dtype: 19, shape: [count], size: 2 * count };
  const expected = [count, 2 ** -24, 2 ** -15];
  expect(runWithSparseVariable(variable, readEnds, 2048 + 400)).toEqual(expected);
});

test("a variable over 4 GiB is checked by default, in constant memory", () => {
  const checkDirectory = async ({ checkFile, open }, directory) => checkFile(await open(directory));
  const variable = { dtype: 1, shape: [size / 4], size };
  expect(runWithSparseVariable(variable, checkDirectory, 150)).toMatchObject({ tensorCount: 1 });
});
