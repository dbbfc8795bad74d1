// npm run bench -- scale [--gigabytes 5] [--directory PATH] [--no-chromium]
// Reads a large TFRecord file and one variable of a large checkpoint, and prints time and memory.
// It needs Linux, and that much free space in the directory.
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { writeCheckpoint, writeRecordFile } from "./scale/inputs.js";
import { measureInChromium, measureInNode } from "./scale/measure.js";

const { values } = parseArgs({
  options: {
    gigabytes: { type: "string", default: "5" },
    directory: { type: "string", default: tmpdir() },
    "no-chromium": { type: "boolean" },
  },
});
const size = Number(values.gigabytes) * 1e9;
const runtimes = { Node: measureInNode };
if (!values["no-chromium"]) runtimes.Chromium = measureInChromium;

const WIDTHS = [28, 8, 8, 8, 10, 11, 24];
const printRow = (...cells) =>
  console.log(`| ${cells.map((cell, i) => cell.padEnd(WIDTHS[i])).join(" | ")} |`);

async function reportBenchmark(title, benchmark, paths, expected) {
  for (const [runtime, measure] of Object.entries(runtimes)) {
    const { measurement, seconds, cpuSeconds, peakBytes } = await measure(benchmark, paths);
    if (measurement.checkValue !== expected)
      throw new Error(`${title}: expected check value ${expected}, got ${measurement.checkValue}`);
    const extra = (peakBytes - measurement.resultBytes) / 1e6;
    const formatRate = (time) => `${(measurement.bytes / time / 1e9).toFixed(2)} GB/s`;
    const times = [seconds, cpuSeconds].map((time) => `${time.toFixed(2)} s`);
    const memory = `${extra.toFixed(0)} MB${extra < 200 ? "" : " (goal of 200 missed)"}`;
    printRow(title, runtime, ...times, formatRate(seconds), formatRate(cpuSeconds), memory);
  }
}

const directory = mkdtempSync(join(values.directory, "tensorproto-scale-"));
process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);
printRow(
  "Benchmark",
  "Runtime",
  "Time",
  "CPU time",
  "Rate",
  "By CPU time",
  "Memory beyond the result",
);
printRow(...WIDTHS.map((width) => "-".repeat(width)));

const records = await writeRecordFile(directory, size);
await reportBenchmark(
  `${values.gigabytes} GB of 300 kB Examples`,
  "readRecords",
  records.paths,
  records.checkValue,
);
await reportBenchmark(
  "… only reading the file",
  "readRawFile",
  records.paths,
  statSync(records.paths[0]).size,
);
rmSync(records.paths[0]);
const checkpoint = writeCheckpoint(directory, size);
await reportBenchmark(
  `250 MB of a ${values.gigabytes} GB checkpoint`,
  "readLastVariable",
  checkpoint.paths,
  checkpoint.checkValue,
);
