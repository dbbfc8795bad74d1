// Runs one case of growth.js in a separate process: case from stdin, measurement to stdout.
import { buffer } from "node:stream/consumers";
import { deserialize, serialize } from "node:v8";
import { createRequestHandler } from "./request-handler.js";
import * as implementation from "./implementations/tensorproto.js";
import { getPeakMemory, resetPeakMemory } from "./scale/peak-memory.js";

const MIN_DURATION_MS = 250;

const benchmark = deserialize(await buffer(process.stdin));
const handleRequest = createRequestHandler(implementation);
resetPeakMemory(process.pid);
const baseline = getPeakMemory(process.pid);
await handleRequest(["prepare", benchmark]);
const peakBytes = getPeakMemory(process.pid) - baseline;

/** Returns the mean CPU time per call, including garbage collection. It varies less than wall time. */
async function measureMeanTime() {
  const before = process.cpuUsage();
  for (let calls = 1; ; calls++) {
    await handleRequest(["measureTime", 1]);
    const { user, system } = process.cpuUsage(before);
    const ms = (user + system) / 1000;
    if (ms >= MIN_DURATION_MS) return ms / calls;
  }
}

// The first round warms up.
const ms = Math.min(await measureMeanTime(), await measureMeanTime());
process.stdout.write(serialize({ result: await handleRequest(["getResult"]), peakBytes, ms }));
