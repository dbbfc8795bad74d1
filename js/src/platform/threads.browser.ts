import type { WorkerPool } from "./worker-pool.js";

/** Only the build for Node.js has a worker script. A bundler would have to locate it. */
export function getWorkerPool(): WorkerPool | undefined {
  return undefined;
}
