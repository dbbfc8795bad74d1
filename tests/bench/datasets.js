// npm run bench -- datasets [tensorflow|images|threads|shards|memory]…
import { execFileSync, spawn } from "node:child_process";
import { linkSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { open, openDataset } from "tensorproto";
import { createClickBlock, createImageBlock, createTokenBlock } from "./dataset-inputs.js";
import { formatTime, machineDescription, startTable } from "./markdown.js";
import { getPythonPath } from "./python.js";

const REPEAT_COUNT = 3;
const BATCH_SIZE = 1024;
const IMAGE_BATCH_SIZE = 32;

const root = mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
let directoryCount = 0;

/** Every shard is a hard link to one file, which takes no more disk space or page cache. */
async function writeDataset(block, { blockCount, shardCount, isGzip = false }) {
  const directory = join(root, String(directoryCount++));
  mkdirSync(directory);
  const pad = (number) => String(number).padStart(5, "0");
  const paths = Array.from({ length: shardCount }, (_, index) =>
    join(directory, `train-${pad(index)}-of-${pad(shardCount)}`),
  );
  const bytes = Buffer.concat(Array(blockCount).fill(block.bytes));
  writeFileSync(paths[0], isGzip ? gzipSync(bytes) : bytes);
  for (const path of paths.slice(1)) linkSync(paths[0], path);
  const dataset = await openDataset(directory);
  const spec = await dataset.inferSpec({ sampleSize: 1000 });
  const recordCount = block.recordCount * blockCount * shardCount;
  return { directory, paths, dataset, spec, recordCount };
}

/** Returns the minimum CPU time of all threads, and the minimum wall time, of each function. */
async function timePasses(...passes) {
  const results = passes.map(() => ({ cpuMs: Infinity, wallMs: Infinity }));
  for (let repeat = 0; repeat < REPEAT_COUNT; repeat++) {
    for (const [index, result] of results.entries()) {
      const [cpuStart, wallStart] = [process.cpuUsage(), performance.now()];
      await passes[index]();
      const { user, system } = process.cpuUsage(cpuStart);
      result.cpuMs = Math.min(result.cpuMs, (user + system) / 1000);
      result.wallMs = Math.min(result.wallMs, performance.now() - wallStart);
    }
  }
  return results;
}

async function readColumns({ dataset, spec, recordCount }, options) {
  let rowCount = 0;
  for await (const batch of dataset.readBatches({ spec, batchSize: BATCH_SIZE, ...options })) {
    rowCount += batch.rowCount;
  }
  if (rowCount !== recordCount) throw new Error(`expected ${recordCount} rows, got ${rowCount}`);
}

function takeRecords({ bytes }, recordCount) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  let size = 0;
  for (let index = 0; index < recordCount; index++) size += 16 + view.getUint32(size, true);
  return { bytes: bytes.subarray(0, size), recordCount };
}

const formatRatio = (ratio) => `${ratio.toFixed(2)}x`;
const clicks = await createClickBlock();
const tokens = await createTokenBlock();

const SECTIONS = {
  async tensorflow() {
    const script = fileURLToPath(new URL("datasets.py", import.meta.url));
    const peer = spawn(await getPythonPath(), [script], { stdio: ["pipe", "pipe", "ignore"] });
    const responses = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();
    const printRow = startTable([
      ["CPU time for a record", 22],
      ["tensorproto", 0],
      ["TensorFlow", 0],
      ["Speedup", 0],
    ]);
    for (const [title, block, isGzip] of [
      ["Click logs", clicks, false],
      ["Token sequences", tokens, false],
      ["Click logs, gzip", clicks, true],
    ]) {
      const input = await writeDataset(block, { blockCount: 8, shardCount: 6, isGzip });
      const { paths, spec, recordCount } = input;
      const request = { paths, spec, compression: isGzip ? "GZIP" : "", batchSizes: [256, 1024] };
      peer.stdin.write(`${JSON.stringify(request)}\n`);
      const { done, value } = await responses.next();
      if (done) throw new Error(`${script} failed; run it to see the cause`);
      const [{ cpuMs }] = await timePasses(() => readColumns(input, { threads: 1 }));
      const times = [cpuMs, Number(value)].map((ms) => formatTime(ms / recordCount));
      printRow([title, ...times, formatRatio(Number(value) / cpuMs)]);
    }
    peer.stdin.end();
  },

  async images() {
    const input = await writeDataset(await createImageBlock(), { blockCount: 32, shardCount: 8 });
    const [columns, checksums] = await timePasses(
      () => readColumns(input, { threads: 1, batchSize: IMAGE_BATCH_SIZE }),
      async () => {
        for (const path of input.paths) {
          for await (const batch of (await open(path)).records({ raw: true }).batches()) void batch;
        }
      },
    );
    const [columnTime, checksumTime] = [columns, checksums].map(({ cpuMs }) =>
      formatTime(cpuMs / input.recordCount),
    );
    console.log(
      `Images of 100 kB: ${columnTime} of CPU time each, against ${checksumTime} to read and ` +
        `checksum them: ${formatRatio(columns.cpuMs / checksums.cpuMs)}`,
    );
  },

  async threads() {
    const printRow = startTable([
      ["Wall time", 46],
      ["1 thread", 0],
      ["Its CPU time", 0],
      ["2 threads", 0],
      ["Speedup", 0],
    ]);
    const large = { blockCount: 12, shardCount: 4 };
    const small = { blockCount: 1, shardCount: 300 };
    for (const [title, block, layout] of [
      ["Click logs, 4 shards", clicks, large],
      ["Click logs, 300 shards", takeRecords(clicks, 500), small],
      ["Tokens, 4 shards", tokens, large],
      ["Tokens, 300 shards", takeRecords(tokens, 500), small],
      ["Click logs, 4 gzip shards", clicks, { ...large, blockCount: 8, isGzip: true }],
      [
        "Click logs, 200 gzip shards",
        takeRecords(clicks, 500),
        { ...small, shardCount: 200, isGzip: true },
      ],
    ]) {
      const input = await writeDataset(block, layout);
      for (const [name, run] of [
        ["readBatches", (threads) => readColumns(input, { threads })],
        ["inferSpec", (threads) => input.dataset.inferSpec({ threads })],
        ["computeStatistics", (threads) => input.dataset.computeStatistics({ threads })],
      ]) {
        const [one, two] = await timePasses(...[1, 2].map((threads) => () => run(threads)));
        const times = [one.wallMs, one.cpuMs, two.wallMs].map((ms) => formatTime(ms));
        printRow([`${title}, ${name}`, ...times, formatRatio(one.wallMs / two.wallMs)]);
      }
    }
  },

  async shards() {
    const { directory } = await writeDataset(clicks, { blockCount: 1, shardCount: 10_000 });
    const [{ wallMs }] = await timePasses(() => openDataset(directory));
    console.log(`Opening 10,000 shards: ${formatTime(wallMs)}`);
  },

  async memory() {
    const shardCount = Math.ceil(5e9 / (32 * clicks.bytes.length));
    const { directory } = await writeDataset(clicks, { blockCount: 32, shardCount });
    const program = `
      import { openDataset } from "tensorproto";
      const dataset = await openDataset(process.argv[1]);
      for await (const batch of dataset.readBatches({ batchSize: ${BATCH_SIZE} }));
      console.log(process.resourceUsage().maxRSS);`;
    const args = ["--input-type=module", "--eval", program, directory];
    const megabytes = (1024 * Number(execFileSync(process.execPath, args))) / 1e6;
    console.log(`Peak memory to infer and read 5 GB of click logs: ${megabytes.toFixed(0)} MB`);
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
