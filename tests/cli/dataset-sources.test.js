import { mkdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { encodeExample, encodeRecordFile } from "../support/formats.js";
import { createWorkspace } from "./workspace.js";

const { resolvePath, runCli, runShell, writeFile } = createWorkspace();
const encodeShard = (...ids) => encodeRecordFile(ids.map(encodeExample));

for (const directory of ["data", "gap"]) mkdirSync(resolvePath(directory));
writeFile("data/train-00000-of-00003", "");
writeFile("data/train-00001-of-00003.gz", gzipSync(encodeShard(1, 2)));
writeFile("data/train-00002-of-00003", encodeShard(3, 4, 5));
writeFile("data/test-00000-of-00001", encodeShard(6));
writeFile("gap/a-00000-of-00003", encodeShard(1));
writeFile("gap/a-00002-of-00003", encodeShard(2));

test.each(["data/train-*", "data/train@3", "data --split train"])("records reads %s", (source) => {
  expect(runCli(`records ${source} --count`)).toMatchObject({ status: 0, stdout: "5\n" });
});

test("show counts all shards, and asks for a split", () => {
  expect(JSON.parse(runCli("show data --split train --json").stdout)).toMatchObject({
    kind: "dataset",
    type: "tensorflow.Example",
    records: 5,
    shards: { length: 3 },
    firstRecords: { length: 3 },
  });
  const { status, stderr } = runCli("show data");
  expect([status, stderr]).toEqual([1, expect.stringMatching(/"test", "train"; --split selects/)]);
});

test("check names a missing shard, also after the shell's expansion, and checks the others", () => {
  for (const source of ["gap", "gap/a-*"]) {
    const { status, stdout, stderr } = runShell(`tensorproto check ${source}`);
    expect([status, stdout.match(/: ok/g).length]).toEqual([1, 2]);
    expect(stderr).toContain('missing shard "gap/a-00001-of-00003"');
  }
});
