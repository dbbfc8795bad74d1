import { execFileSync } from "node:child_process";
import { linkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createClickBlock, createImageBlock, createTokenBlock } from "../bench/dataset-inputs.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { projectDirectory } from "../support/subprocess.js";

const OPERATIONS = {
  readBatches: "for await (const batch of dataset.readBatches()) rowCount += batch.rowCount;",
  computeStatistics: "rowCount = (await dataset.computeStatistics()).recordCount;",
  exportDataset: `
    let footer;
    for await (footer of exportDataset(dataset, "parquet"));
    recordPeak();
    const { parquetMetadata } = await import("hyparquet");
    rowCount = Number(parquetMetadata(footer.buffer).num_rows);`,
};

const createProgram = (operation, threads) => `
  import { exportDataset, openDataset } from "tensorproto";
  const dataset = await openDataset(process.argv[1], { threads: ${threads} });
  let [rowCount, peakBytes] = [0, undefined];
  const recordPeak = () => (peakBytes ??= 1024 * process.resourceUsage().maxRSS);
  ${OPERATIONS[operation]}
  recordPeak();
  console.log(JSON.stringify({ rowCount, peakBytes }));`;

test.each([
  ["readBatches", "click logs", createClickBlock, undefined],
  ["readBatches", "token sequences", createTokenBlock, undefined],
  ["readBatches", "token sequences on 2 threads", createTokenBlock, 2],
  ["readBatches", "images", createImageBlock, undefined],
  ["computeStatistics", "click logs", createClickBlock, undefined],
  ["exportDataset", "click logs", createClickBlock, undefined],
])(
  "%s takes under 200 MB for 5 GB of %s",
  { timeout: 600_000 },
  async (operation, _, createBlock, threads) => {
    const { bytes, recordCount } = await createBlock();
    const [blockCount, directory] = [32, createTemporaryDirectory()];
    const shardCount = Math.ceil(5e9 / (blockCount * bytes.length));
    const getPath = (index) => join(directory, `part-${index}.tfrecord`);
    writeFileSync(getPath(0), Buffer.concat(Array(blockCount).fill(bytes)));
    for (let index = 1; index < shardCount; index++) linkSync(getPath(0), getPath(index));

    const args = ["--input-type=module", "--eval", createProgram(operation, threads), directory];
    const result = JSON.parse(execFileSync(process.execPath, args, { cwd: projectDirectory }));
    expect(result.rowCount).toBe(recordCount * blockCount * shardCount);
    expect(result.peakBytes).toBeLessThan(200e6);
  },
);
