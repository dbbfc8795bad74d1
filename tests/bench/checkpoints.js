// npm run bench -- checkpoints [large | small | npz]. Files are in the page cache, and not synced.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { formatTime, machineDescription, startTable } from "./markdown.js";
import { getPythonPath } from "./python.js";

const RUN_COUNT = 3;
/** Each has the length of a float32 vector, and the number of those. */
const INPUTS = {
  large: {
    title: "1 GiB",
    lengthCounts: [
      [2 ** 25, 2],
      [2 ** 22, 44],
      [2 ** 18, 63],
      [1024, 256],
    ],
  },
  small: { title: "100,000 variables", lengthCounts: [[64, 100_000]] },
};

const getScriptPath = (name) => fileURLToPath(new URL(`checkpoints/${name}`, import.meta.url));
const isSelected = (name) => [undefined, name].includes(process.argv[2]);
const directory = mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
process.on("exit", () => rmSync(directory, { recursive: true }));
const [input, output] = ["input", "output"].map((name) => join(directory, name));

function measureNode(name, lengthCounts) {
  const request = JSON.stringify({ name, input, output, lengthCounts, runCount: RUN_COUNT });
  return JSON.parse(execFileSync(process.execPath, [getScriptPath("operation.js"), request]));
}

const python = spawn(await getPythonPath(), [getScriptPath("peer.py")], {
  stdio: ["pipe", "pipe", "inherit"],
  env: { ...process.env, TF_CPP_MIN_LOG_LEVEL: "2" },
});
const responses = createInterface({ input: python.stdout })[Symbol.asyncIterator]();

async function measureTensorFlow(name, lengthCounts, runCount = RUN_COUNT) {
  const times = [];
  for (let run = 0; run < runCount; run++) {
    // Neither side's time includes the deletion of a previous output.
    for (const file of name === "write" ? readdirSync(directory) : [])
      rmSync(join(directory, file));
    python.stdin.write(`${JSON.stringify([name, input, lengthCounts])}\n`);
    times.push(JSON.parse((await responses.next()).value));
  }
  const [time, cpuTime] = [0, 1].map((index) => Math.min(...times.map((each) => each[index])));
  return { time, cpuTime };
}

console.log(`${machineDescription}; the best of ${RUN_COUNT} runs.\n`);
const printRow = startTable([
  ["Operation", 42],
  ["Time", 8],
  ["CPU", 8],
  ["Added memory", 0],
  ["TensorFlow", 20],
  ["Its CPU", 8],
  ["Speed", 6],
  ["Time / file copy", 0],
]);

function printResult(title, result, peer, copyTime) {
  const { milliseconds, cpuMilliseconds, addedMemory } = result;
  printRow([
    title,
    formatTime(milliseconds),
    formatTime(cpuMilliseconds),
    `${Math.round(addedMemory / 2 ** 20)} MiB`,
    peer ? `${formatTime(peer.time)} ${peer.name}` : "",
    peer ? formatTime(peer.cpuTime) : "",
    peer ? `${(peer.time / milliseconds).toFixed(2)}x` : "",
    copyTime ? `${(milliseconds / copyTime).toFixed(2)}x` : "",
  ]);
}

for (const [inputName, { title, lengthCounts }] of Object.entries(INPUTS)) {
  if (!isSelected(inputName)) continue;
  const writePeer = { name: "SaveV2", ...(await measureTensorFlow("write", lengthCounts)) };
  const readPeers = [
    {
      name: "get_tensor",
      ...(await measureTensorFlow(
        "get_tensor",
        lengthCounts,
        inputName === "large" ? RUN_COUNT : 1,
      )),
    },
    { name: "RestoreV2", ...(await measureTensorFlow("restore", lengthCounts)) },
  ];
  const peers = { read: readPeers, write: [writePeer] };
  const fileCopy = inputName === "large" ? measureNode("copyWithChecksum", []) : undefined;
  if (fileCopy) printResult(`${title}: copy the file with CRC-32`, fileCopy);
  for (const name of ["read", "write", "copy", "statistics"]) {
    const result = measureNode(name, lengthCounts);
    for (const peer of peers[name] ?? [undefined]) {
      printResult(`${title}: ${name}`, result, peer, fileCopy?.milliseconds);
    }
  }
}
python.stdin.end();

for (const count of isSelected("npz") ? [10_000, 100_000] : []) {
  printResult(`${count.toLocaleString("en")} tensors: toNpz`, measureNode("toNpz", [[64, count]]));
}
