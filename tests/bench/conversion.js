// npm run bench -- conversion [write|formats]…
import { execFileSync } from "node:child_process";
import { createWriteStream, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { exportDataset, importDataset, openDataset, writeExamples } from "tensorproto";
import { createClickBlock, createTokenBlock } from "./dataset-inputs.js";
import { formatTime, machineDescription, startTable } from "./markdown.js";
import { getPythonPath } from "./python.js";

const REPEAT_COUNT = 3;
/** How many times a pass repeats the block of 4,000 records. */
const BLOCK_COUNTS = { write: 25, formats: 8 };

const root = mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
const output = join(root, "output.tfrecord");

/** Returns the minimum CPU time of all threads, in milliseconds. */
async function timePass(runPass) {
  let minTime = Infinity;
  for (let repeat = 0; repeat < REPEAT_COUNT; repeat++) {
    rmSync(output, { force: true });
    const start = process.cpuUsage();
    await runPass();
    const { user, system } = process.cpuUsage(start);
    minTime = Math.min(minTime, (user + system) / 1000);
  }
  return minTime;
}

const inputs = [
  { title: "Click logs", ...(await createClickBlock()), hasLists: false },
  { title: "Token sequences", ...(await createTokenBlock()), hasLists: true },
];

const SECTIONS = {
  async write() {
    const paths = inputs.map(({ title }) => join(root, title));
    for (const [index, { bytes }] of inputs.entries()) writeFileSync(paths[index], bytes);
    const script = fileURLToPath(new URL("conversion.py", import.meta.url));
    const options = { stdio: ["ignore", "pipe", "ignore"] };
    const peerTimes = JSON.parse(
      execFileSync(await getPythonPath(), [script, output, ...paths], options),
    );
    const printRow = startTable([
      ["CPU time to write a record", 0],
      ["writeExamples", 0],
      ["Python, one reused Example", 0],
      ["Speedup", 0],
      ["Python, new Examples", 0],
      ["Speedup", 0],
    ]);
    for (const [index, { title, bytes, recordCount }] of inputs.entries()) {
      const dataset = await openDataset(bytes);
      const [batch] = await Array.fromAsync(dataset.readBatches({ batchSize: recordCount }));
      const batches = Array(BLOCK_COUNTS.write).fill(batch);
      const time = (await timePass(() => writeExamples(output, batches))) / batches.length;
      const peerCells = peerTimes[index].flatMap((peerTime) => [
        formatTime(peerTime / recordCount),
        `${(peerTime / time).toFixed(1)}x`,
      ]);
      printRow([title, formatTime(time / recordCount), ...peerCells]);
    }
  },

  async formats() {
    const printRow = startTable([
      ["CPU time for a record", 24],
      ["Export", 8],
      ["Import", 8],
      ["Size, of the shards", 0],
    ]);
    for (const { title, bytes, recordCount, hasLists } of inputs) {
      const shardPath = join(root, "input.tfrecord");
      writeFileSync(shardPath, Buffer.concat(Array(BLOCK_COUNTS.formats).fill(bytes)));
      const dataset = await openDataset(shardPath, { threads: 1 });
      for (const format of ["parquet", "arrow", "jsonl", ...(hasLists ? [] : ["csv"])]) {
        const path = join(root, `table.${format}`);
        const times = [
          await timePass(() => pipeline(exportDataset(dataset, format), createWriteStream(path))),
          await timePass(() => importDataset(path, output)),
        ];
        printRow([
          `${title}, ${format}`,
          ...times.map((time) => formatTime(time / (BLOCK_COUNTS.formats * recordCount))),
          `${Math.round((100 * statSync(path).size) / statSync(shardPath).size)}%`,
        ]);
      }
    }
  },
};

try {
  console.log(machineDescription);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS)) {
    console.log();
    await SECTIONS[name]();
  }
} finally {
  rmSync(root, { recursive: true });
}
