// npm run bench -- statistics. It times statistics and resharding by CPU time, on one thread.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  Example,
  openDataset,
  reshardDataset,
  shuffleDataset,
  toExample,
  writeRecords,
} from "tensorproto";
import { concatChunks } from "../support/chunks.js";
import { createRandomBytes } from "../support/random.js";
import { createClickBlock, createImageBlock, createTokenBlock } from "./dataset-inputs.js";
import { formatTime, machineDescription, startTable } from "./markdown.js";

const REPEAT_COUNT = 3;
const DATASET_BYTES = 100e6;

/** Nearly every float is distinct, which is the worst case of the quantile sketch. */
async function createEmbeddingBlock() {
  const records = Array.from({ length: 1000 }, (_, index) => {
    const words = new Int32Array(createRandomBytes(index, 4 * 256).buffer);
    return toExample({ embedding: Float32Array.from(words, (word) => word / 2 ** 31) });
  });
  const bytes = await concatChunks(writeRecords(records, { type: Example }));
  return { bytes, recordCount: records.length };
}

async function measureCpuMs(operation) {
  const times = [];
  for (let repeat = 0; repeat < REPEAT_COUNT; repeat++) {
    const start = process.cpuUsage();
    await operation();
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return Math.min(...times);
}

const directory = mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
try {
  console.log(`Node ${process.version}, ${machineDescription}.\n`);
  const printRow = startTable([
    ["CPU time for a record", 24],
    ["Size", 9],
    ["computeStatistics", 0],
    ["reshardDataset", 0],
    ["shuffleDataset", 0],
  ]);
  for (const [title, createBlock] of [
    ["Click logs", createClickBlock],
    ["Token sequences", createTokenBlock],
    ["Embeddings of 256 floats", createEmbeddingBlock],
    ["Images", createImageBlock],
  ]) {
    const { bytes, recordCount } = await createBlock();
    const blockCount = Math.round(DATASET_BYTES / bytes.length);
    const path = join(directory, "input.tfrecord");
    writeFileSync(path, Buffer.concat(Array(blockCount).fill(bytes)));
    const dataset = await openDataset(path, { threads: 1 });
    const options = { directory, overwrite: true };
    const times = [
      await measureCpuMs(() => dataset.computeStatistics()),
      await measureCpuMs(() => reshardDataset(dataset, "output@4", options)),
      await measureCpuMs(() => shuffleDataset(dataset, "output@4", options)),
    ];
    const size = `${Math.round(bytes.length / recordCount).toLocaleString("en")} B`;
    printRow([title, size, ...times.map((ms) => formatTime(ms / (blockCount * recordCount)))]);
  }
} finally {
  rmSync(directory, { recursive: true });
}
