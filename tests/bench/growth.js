// npm run bench -- growth [PATTERN]. Runs each case at one and ten times its size. It needs Linux.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { deserialize, serialize } from "node:v8";
import { scalingBenchmarks } from "./cases.js";
import { formatTime, machineDescription, startTable } from "./markdown.js";
import { isCorrect, materializeBenchmark } from "./operations.js";
import { writePeerCode } from "./peer-code.js";

const pattern = new RegExp(process.argv[2] ?? "");
const childScript = fileURLToPath(new URL("growth-process.js", import.meta.url));

// By default glibc reuses the pages of buffers under 32 MB, which would favor the smaller size.
const env = { ...process.env, MALLOC_MMAP_THRESHOLD_: "131072" };

/** Linear work grows tenfold, or more once it exceeds the CPU caches and the young generation. */
const MAX_EXPECTED_GROWTH = 30;
const formatGrowth = (small, large) => {
  const text = `${(large / small).toFixed(1)}x`;
  return large / small > MAX_EXPECTED_GROWTH ? `**${text}**` : text;
};
const formatMegabytes = (bytes) => `${(bytes / 1e6).toFixed(0)} MB`;

async function measureAtScale(description, scale) {
  const benchmark = await materializeBenchmark(description, scale);
  const options = { input: serialize({ ...benchmark, bytes: undefined }), env, maxBuffer: 2 ** 31 };
  const measurement = deserialize(execFileSync(process.execPath, [childScript], options));
  if (await isCorrect(measurement.result, benchmark)) return measurement;
  throw new Error(`the result of ${benchmark.title} is incorrect at scale ${scale}`);
}

writePeerCode();
console.log(`Node ${process.versions.node}, ${machineDescription}.\n`);
const createColumns = (metric) => [metric, "Tenfold", "Growth"].map((title) => [title, 8]);
const printRow = startTable([
  ["Benchmark", 46],
  ...createColumns("Time"),
  ...createColumns("Memory"),
]);
for (const benchmark of scalingBenchmarks.filter(({ title }) => pattern.test(title))) {
  const measurements = [await measureAtScale(benchmark, 1), await measureAtScale(benchmark, 10)];
  const formatCells = (key, format) => {
    const amounts = measurements.map((measurement) => measurement[key]);
    return [...amounts.map(format), formatGrowth(...amounts)];
  };
  printRow([
    benchmark.title,
    ...formatCells("ms", formatTime),
    ...formatCells("peakBytes", formatMegabytes),
  ]);
}
