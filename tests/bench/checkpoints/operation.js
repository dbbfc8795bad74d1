// Runs one operation in this process, and prints its best time and the memory that it added.
import { closeSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { crc32 } from "node:zlib";
import { open, readTensorStatistics, toNpz, writeCheckpoint } from "tensorproto";
import { getPeakMemory, resetPeakMemory } from "../scale/peak-memory.js";

const { name, input, output, lengthCounts, runCount } = JSON.parse(process.argv[2]);

function createTensors() {
  const lengths = lengthCounts.flatMap(([length, count]) => Array(count).fill(length));
  return lengths.map((length, index) => [
    `layer_${index}/kernel`,
    { dtype: "float32", shape: [length], data: new Float32Array(length).fill(index + 0.5) },
  ]);
}

function copyWithChecksum() {
  const [from, to] = [openSync(`${input}.data-00000-of-00001`), openSync(`${output}.index`, "w")];
  const buffer = new Uint8Array(2 ** 20);
  for (let size, crc = 0; (size = readSync(from, buffer)) > 0;) {
    crc = crc32(buffer.subarray(0, size), crc);
    writeSync(to, buffer, 0, size);
  }
  [from, to].forEach(closeSync);
}

async function forEachEntry(visit) {
  for await (const entry of (await open(input)).tensors()) await visit(entry);
}

const tensors = name === "write" || name === "toNpz" ? createTensors() : undefined;
const operation = {
  read: () => forEachEntry(async (entry) => (await entry.read()).data.length),
  statistics: () => forEachEntry(readTensorStatistics),
  write: () => writeCheckpoint(output, tensors),
  copy: async () => writeCheckpoint(output, (await open(input)).tensors()),
  copyWithChecksum,
  async toNpz() {
    for await (const chunk of toNpz(tensors)) chunk.at(-1);
  },
}[name];

const result = { milliseconds: Infinity, cpuMilliseconds: Infinity };
resetPeakMemory(process.pid);
const initialMemory = getPeakMemory(process.pid);
for (let run = 0; run < runCount; run++) {
  const [start, startUsage] = [performance.now(), process.cpuUsage()];
  await operation();
  const { user, system } = process.cpuUsage(startUsage);
  result.milliseconds = Math.min(result.milliseconds, performance.now() - start);
  result.cpuMilliseconds = Math.min(result.cpuMilliseconds, (user + system) / 1000);
  result.addedMemory ??= getPeakMemory(process.pid) - initialMemory;
  for (const suffix of [".index", ".data-00000-of-00001"]) rmSync(output + suffix, { force: true });
}
console.log(JSON.stringify(result));
