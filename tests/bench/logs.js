// Loads log directories with openLogDirectory and with TensorBoard's native loader, each in a new
// process that verifies every checksum. It reads CPU time and peak memory from Linux's /proc.
// Arguments select the cases whose names contain one of them.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { LOG_CASES } from "./logs/inputs.js";
import { formatTime, machineDescription, startTable } from "./markdown.js";
import { getPythonPath } from "./python.js";

const REPEAT_COUNT = 3;
const MS_PER_CLOCK_TICK = 10;

const readerPath = fileURLToPath(new URL("logs/read-process.js", import.meta.url));
const loaderPath = execFileSync(
  await getPythonPath(),
  ["-c", "import tensorboard_data_server as server; print(server.server_binary())"],
  { encoding: "utf8" },
).trim();

/** Runs a process until it logs a line that matches `donePattern`, and returns its usage. */
async function measureProcess(command, args, donePattern) {
  const child = spawn(command, args, { stdio: ["pipe", "ignore", "pipe"] });
  const exit = once(child, "exit");
  const lines = [];
  try {
    for await (const line of createInterface({ input: child.stderr })) {
      lines.push(line);
      if (!donePattern.test(line)) continue;
      const fields = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(") ")[1].split(" ");
      const [, peakKb] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"));
      const [userTicks, systemTicks] = fields.slice(11, 13).map(Number);
      return { line, cpuMs: (userTicks + systemTicks) * MS_PER_CLOCK_TICK, peakMb: peakKb / 976.6 };
    }
    throw new Error(`${command} exited before it had loaded the logs:\n${lines.join("\n")}`);
  } finally {
    child.kill();
    await exit;
  }
}

function measureLoader(directory) {
  const options = "--host 127.0.0.1 --port 0 --reload once --checksum --die-after-stdin -v";
  const args = [
    "--logdir",
    directory,
    "--samples-per-plugin",
    "scalars=all",
    ...options.split(" "),
  ];
  return measureProcess(loaderPath, args, /Finished load cycle/);
}

async function measureReader(directory, expectedCount) {
  const usage = await measureProcess(process.execPath, [readerPath, directory], /^\{"pointCount/);
  const { pointCount, startupMs } = JSON.parse(usage.line);
  if (pointCount !== expectedCount) {
    throw new Error(`read ${pointCount} points; expected ${expectedCount}`);
  }
  return { ...usage, startupMs };
}

const findFastest = (usages) => usages.toSorted((a, b) => a.cpuMs - b.cpuMs)[0];
const filters = process.argv.slice(2);

console.log(`CPU time of a new process, the least of ${REPEAT_COUNT}, on ${machineDescription}.\n`);
const printRow = startTable([
  ["Job", 38],
  ["TensorBoard", 16],
  ["tensorproto", 16],
  ["Speedup", 0],
  ["Without Node's start-up", 0],
]);
for (const { name, pointCount, write } of LOG_CASES) {
  if (filters.length > 0 && !filters.some((filter) => name.includes(filter))) continue;
  const directory = mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
  try {
    await write(directory);
    const [loaderUsages, readerUsages] = [[], []];
    for (let i = 0; i < REPEAT_COUNT; i++) {
      loaderUsages.push(await measureLoader(directory));
      readerUsages.push(await measureReader(directory, pointCount));
    }
    const [loader, reader] = [findFastest(loaderUsages), findFastest(readerUsages)];
    const formatUsage = ({ cpuMs, peakMb }) => `${formatTime(cpuMs)}, ${peakMb.toFixed(0)} MB`;
    const formatSpeedup = (cpuMs) => `${(loader.cpuMs / cpuMs).toFixed(1)}x`;
    printRow([
      name,
      formatUsage(loader),
      formatUsage(reader),
      formatSpeedup(reader.cpuMs),
      formatSpeedup(reader.cpuMs - reader.startupMs),
    ]);
  } finally {
    rmSync(directory, { recursive: true });
  }
}
