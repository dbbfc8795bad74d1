// node node-process.js BENCHMARK PATH prints what measure.js returns.
import * as benchmarks from "./cases.js";
import { getPeakMemory, resetPeakMemory } from "./peak-memory.js";

const [benchmark, path] = process.argv.slice(2);
resetPeakMemory(process.pid);
const baseline = getPeakMemory(process.pid);
const cpuBefore = process.cpuUsage();
const start = performance.now();
const measurement = await benchmarks[benchmark](path);
const seconds = (performance.now() - start) / 1000;
const { user, system } = process.cpuUsage(cpuBefore);
const peakBytes = getPeakMemory(process.pid) - baseline;
console.log(JSON.stringify({ measurement, seconds, cpuSeconds: (user + system) / 1e6, peakBytes }));
