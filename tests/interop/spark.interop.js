// Runs the recipe of docs/dataset-conversion.md.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliPath } from "../cli/workspace.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { describeRecords, encodeRecords, importTable } from "../tables/support.js";
import { startPython } from "./python.js";

const callPython = startPython(new URL("spark.py", import.meta.url), "dataframes");
const page = readFileSync(new URL("../../docs/dataset-conversion.md", import.meta.url), "utf8");
const [, recipe] = /^```python\n(.*?)^```$/ms.exec(page);

/** Only the last shard has the feature `rare`, so no task can infer the columns by itself. */
function createShard(shardIndex) {
  const records = Array.from({ length: 50 }, (_, index) => ({
    context: {
      id: 2n ** 62n + BigInt(50 * shardIndex + index),
      score: Float32Array.of(index === 0 ? NaN : index),
      tokens: new BigInt64Array(index % 3).fill(7n),
      image: Uint8Array.of(0xff, index),
      rare: shardIndex === 2 ? "x" : undefined,
    },
  }));
  return encodeRecords(records);
}

test("the recipe converts and summarizes a dataset on two workers", async () => {
  const shards = await Array.fromAsync([0, 1, 2], async (index) => ({
    path: `data/train-0000${index}-of-00003`,
    file: await createShard(index),
  }));
  const directory = createTemporaryDirectory([...shards, { path: "convert.py", file: recipe }]);
  const launcher = `#!/bin/sh\nexec '${process.execPath}' '${cliPath}' "$@"\n`;
  writeFileSync(join(directory, "tensorproto"), launcher, { mode: 0o755 });
  const [dataset, output] = ["data", "output"].map((name) => join(directory, name));

  // The fourth task has no shard.
  const stdout = await callPython("submit_script", directory, ["convert.py", dataset, output, "4"]);

  expect(JSON.parse(stdout)).toMatchObject({
    recordCount: 150,
    features: {
      id: { minimum: String(2n ** 62n), maximum: String(2n ** 62n + 149n) },
      score: { nanCount: 3, mean: expect.closeTo(25) },
      rare: { missingCount: 100 },
    },
  });
  expect(await importTable([output])).toEqual(await describeRecords(dataset));
  const work = join(directory, "spark-home/work");
  const logs = readdirSync(work, { recursive: true }).filter((path) => path.endsWith("stderr"));
  const hasRunTask = (path) => readFileSync(join(work, path), "utf8").includes("Finished task");
  expect(logs.filter(hasRunTask)).toHaveLength(2);
});
