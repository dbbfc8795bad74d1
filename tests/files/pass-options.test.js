// The options of one pass over the tensors or records of an opened file.
import { join } from "node:path";
import { checkFile, open, readSummaries } from "tensorproto";
import { expect, test } from "vitest";
import { dataDirectory } from "../support/data.js";

const openFixture = (path, options) => open(join(dataDirectory, "written", path), options);

test("tensors rejects an unknown kind", async () => {
  const file = await openFixture("sliced/ckpt");
  expect(() => file.tensors({ kind: "variables" })).toThrow(/kind must be/);
});

test("a limit of one pass applies to its records", async () => {
  const file = await openFixture("examples-zlib.tfrecord");
  const limits = { maxMessageBytes: 5 };
  const expectedError = { code: "LIMIT_EXCEEDED" };
  await expect(Array.fromAsync(file.records(limits))).rejects.toMatchObject(expectedError);
  await expect(checkFile(file, limits)).rejects.toMatchObject(expectedError);
  expect(await Array.fromAsync(file.records())).toHaveLength(20);
});

test("readSummaries reads batches of events", async () => {
  const log = await openFixture("logs");
  const values = await Array.fromAsync(readSummaries(log.records().batches()));
  expect(values).toHaveLength(33);
  expect(values).toEqual(await Array.fromAsync(readSummaries(log.records())));
});
