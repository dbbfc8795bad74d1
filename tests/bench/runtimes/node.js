import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { IMPLEMENTATIONS, runBenchmark } from "../run-benchmark.js";

function startWorker(name) {
  const worker = new Worker(new URL("node-worker.js", import.meta.url), { workerData: name });
  return {
    async sendRequest(...request) {
      worker.postMessage(request);
      return (await once(worker, "message"))[0];
    },
    stop: () => worker.terminate(),
  };
}

export function startRuntime() {
  const workers = Object.fromEntries(IMPLEMENTATIONS.map((name) => [name, startWorker(name)]));
  return {
    name: "Node",
    version: process.versions.node,
    runBenchmark: (title, file) => runBenchmark(workers, title, file),
    stop: () => Promise.all(Object.values(workers).map((worker) => worker.stop())),
  };
}
