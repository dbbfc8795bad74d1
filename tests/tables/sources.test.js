import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { importDataset } from "tensorproto";
import { expect, test } from "vitest";
import { createPath, describeRecords, importTable } from "./support.js";

function createDirectory(files) {
  const directory = createPath();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

const parts = {
  "part-1.csv": "x\n0.5\n",
  "part-0.csv": "x\n1\n",
  _SUCCESS: "",
  ".part-0.crc": "?",
};
const expected = [{ x: "float32 [1]" }, { x: "float32 [0.5]" }];

test.each(["", "/*", "/*.csv"])("reads the files of DIRECTORY%s as one table", async (suffix) => {
  const output = createPath();
  const result = await importDataset(createDirectory(parts) + suffix, `${output}/train@2`);
  expect(result.shards.map((shard) => shard.recordCount)).toEqual([1, 1]);
  expect(result.features).toEqual([
    { name: "x", dtype: "float32", featureList: false, isRounded: false },
  ]);
  expect(await describeRecords(output)).toEqual(expected);
});

test("reads a list of Files", async () => {
  const files = Object.entries(parts).map(([name, content]) => new File([content], name));
  expect(await importTable(files)).toEqual(expected);
});

test("reads the columns that directory names hold", async () => {
  const directory = createDirectory({
    "year=2024/city=a%2Fb/part.csv": "x\n1\n",
    "year=__HIVE_DEFAULT_PARTITION__/city=7/part.csv": "x\n2\n",
  });
  expect(await importTable([directory])).toEqual([
    { x: "int64 [1]", year: "int64 [2024]", city: "string ['a/b']" },
    { x: "int64 [2]", city: "string ['7']" },
  ]);
});

test("reports a feature whose values were rounded", async () => {
  const table = Buffer.from("a,b\n0.1,0.123456789012\n");
  const { features } = await importDataset(table, createPath());
  expect(features.map((feature) => feature.isRounded)).toEqual([false, true]);
});

test("names the file of an error, and leaves no output", async () => {
  const directory = createDirectory({ "a.csv": "x\n1\n", "b.csv": "x\n1e99\n" });
  const output = createPath();
  await expect(importDataset(directory, `${output}/train@2`)).rejects.toMatchObject({
    file: join(directory, "b.csv"),
  });
  expect(existsSync(output)).toBe(false);
});

test("rejects files of several formats", async () => {
  const directory = createDirectory({ "a.csv": "x\n1\n", "b.jsonl": '{"x":1}' });
  await expect(importTable([directory])).rejects.toThrow("expected only csv files");
});

test("never replaces its input", async () => {
  const path = join(createDirectory({ "a.tfrecord": "x\n1\n" }), "a.tfrecord");
  await expect(importDataset(path, path, { overwrite: true })).rejects.toThrow("replace the input");
  expect(readFileSync(path, "utf8")).toBe("x\n1\n");
});

test("rejects with the reason of an aborted signal", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort("stop") };
  await expect(importTable("x\n1\n", options)).rejects.toBe("stop");
});
