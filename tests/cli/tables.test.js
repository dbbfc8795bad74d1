import { mkdirSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { describeRecords, encodeRecords } from "../tables/support.js";
import { createWorkspace } from "./workspace.js";

const { runCli, runShell, resolvePath, readFile, writeFile } = createWorkspace();
const shards = ["data/train-00000-of-00002", "data/train-00001-of-00002"];

beforeAll(async () => {
  mkdirSync(resolvePath("data"));
  writeFile(shards[0], await encodeRecords([{ context: { id: 1n, zip: "007" } }]));
  writeFile(shards[1], await encodeRecords([{ context: { id: 2n } }]));
});

test("export takes a directory, its shards or standard input", () => {
  const expected = 'id,zip\n1,"007"\n2,\n';
  const stream = Buffer.concat(shards.map((path) => readFile(path)));
  expect(runCli("export data --to csv").stdout).toBe(expected);
  expect(runCli(["export", ...shards, "--to", "csv"]).stdout).toBe(expected);
  expect(runCli("export - --to csv", stream).stdout).toBe(expected);
});

test.each(["--to arrow", "--to jsonl"])("import reads a pipe from export %s", async (flags) => {
  const script = `tensorproto export data ${flags} | tensorproto import - -o copy/a@2 --overwrite`;
  expect(runShell(script).stdout).toMatch(/^Wrote 2 records to 2 shards/);
  const [actual, expected] = ["copy", "data"].map((name) => describeRecords(resolvePath(name)));
  expect(await actual).toEqual(await expected);
});

test("export writes one partition with the columns of a spec", () => {
  const spec = JSON.stringify({ zip: { dtype: "string", shape: [-1] } });
  const { stdout } = runCli(
    "export data --shard-index 1 --shard-count 2 --spec - --to jsonl",
    spec,
  );
  expect(stdout).toBe('{"$dtypes":{"zip":"string"}}\n');
});

test("export does not replace a shard", () => {
  const { status, stderr } = runCli(`export data --to csv -o ${shards[1]}`);
  expect([status, stderr]).toEqual([1, expect.stringContaining("the output is the input")]);
});

test("import lists the features, and names the flag that resolves an error", () => {
  writeFile("ids.csv", "id,x\n16777217,0.123456789012\n0.5,1\n");
  expect(runCli("import ids.csv -o ids.tfrecord").stderr).toBe(
    'ids.csv: row 2, column "id": float32 cannot hold 16777217, which would become 16777216; ' +
      "--dtype NAME=DTYPE sets the dtype of a column\n",
  );
  expect(runCli("import ids.csv --dtype id=string -o ids.tfrecord").stdout).toBe(
    "Wrote 2 records to ids.tfrecord\n  id  string\n  x   float32  rounded to about 7 digits\n",
  );
});
