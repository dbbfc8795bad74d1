// One pool of worker threads for the process. An idle worker neither keeps it alive, nor stays.
import { TensorProtoError } from "../base/errors.js";
import type { WorkerCall, WorkerPool, WorkerRequest, WorkerResponse } from "./worker-pool.js";

/** Long enough that consecutive passes share their workers, which take 40 ms to start. */
const IDLE_TIMEOUT_MS = 1000;
/** The heap holds only small objects. The default would add up to 100 MB for each worker. */
const YOUNG_GENERATION_MB = 4;

interface PendingCall extends Pick<WorkerCall, "onEvent"> {
  readonly resolve: (result: never) => void;
  readonly reject: (error: unknown) => void;
}

const workers: (PooledWorker | undefined)[] = [];

class PooledWorker {
  readonly pendingCalls = new Map<number, PendingCall>();
  readonly #index: number;
  readonly #thread;
  #nextId = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(index: number) {
    const { Worker: Thread } = process.getBuiltinModule("node:worker_threads");
    this.#index = index;
    this.#thread = new Thread(new URL("worker.js", import.meta.url), {
      // Flags of the main script, such as --input-type and --import, do not apply to this one.
      execArgv: [],
      env: {},
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    this.#thread.on("message", (response: WorkerResponse) => {
      this.#handleResponse(response);
    });
    this.#thread.on("error", (cause: Error) => {
      void this.stop();
      const error = createWorkerError(cause);
      for (const { reject } of this.pendingCalls.values()) reject(error);
    });
  }

  async run<Result>({ name, input, transfer, signal, onEvent }: WorkerCall): Promise<Result> {
    const id = this.#nextId++;
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    const abortCall = (): void => {
      this.#thread.postMessage({ id, aborts: true } satisfies WorkerRequest);
    };
    this.#thread.postMessage(
      { id, name, input, emitsEvents: !!onEvent } satisfies WorkerRequest,
      transfer as never,
    );
    this.pendingCalls.set(id, { resolve, reject, onEvent });
    clearTimeout(this.#idleTimer);
    this.#thread.ref();
    signal?.addEventListener("abort", abortCall);
    try {
      return await promise;
    } finally {
      signal?.removeEventListener("abort", abortCall);
    }
  }

  #handleResponse(response: WorkerResponse): void {
    const call = this.pendingCalls.get(response.id);
    if ("event" in response) {
      call?.onEvent?.(response.event as never);
      return;
    }
    if ("result" in response) call?.resolve(response.result as never);
    else call?.reject(createWorkerError(response.error as Error));
    this.pendingCalls.delete(response.id);
    if (this.pendingCalls.size > 0) return;
    this.#thread.unref();
    this.#idleTimer = setTimeout(() => {
      void this.stop();
    }, IDLE_TIMEOUT_MS).unref();
  }

  async stop(): Promise<void> {
    clearTimeout(this.#idleTimer);
    if (workers[this.#index] === this) workers[this.#index] = undefined;
    await this.#thread.terminate();
  }
}

function createWorkerError(cause: Error & { code?: string }): TensorProtoError {
  const code = cause.code === "ERR_WORKER_OUT_OF_MEMORY" ? "OUT_OF_MEMORY" : "UNREADABLE_FILE";
  return new TensorProtoError(code, `a worker thread failed: ${cause.message}`, {}, { cause });
}

async function runOnWorker<Result>(call: WorkerCall): Promise<Result> {
  call.signal?.throwIfAborted();
  const getLoad = (index: number): number => workers[index]?.pendingCalls.size ?? 0;
  let selected = 0;
  for (let index = 1; index < call.threadCount && getLoad(selected) > 0; index++) {
    if (getLoad(index) < getLoad(selected)) selected = index;
  }
  selected = call.workerIndex ?? selected;
  return (workers[selected] ??= new PooledWorker(selected)).run(call);
}

async function stopIdleWorkers(): Promise<void> {
  await Promise.all(
    workers.flatMap((worker) => (worker?.pendingCalls.size === 0 ? worker.stop() : [])),
  );
}

/** Returns `undefined` where the permission model denies worker threads. */
export function getWorkerPool(): WorkerPool | undefined {
  const { permission } = process as Partial<typeof process>;
  if (permission?.has("worker") === false) return undefined;
  const { isAbsolute, resolve } = process.getBuiltinModule("node:path");
  const { receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
  return {
    coreCount: process.getBuiltinModule("node:os").availableParallelism(),
    // In POSIX, resolve() would collapse "link/..".
    toAbsolutePath: (path) =>
      isAbsolute(path)
        ? path
        : process.platform === "win32"
          ? resolve(path)
          : `${process.cwd()}/${path}`,
    run: runOnWorker,
    receiveMessage: (port) => receiveMessageOnPort(port as never)?.message as unknown,
    stopIdleWorkers,
  };
}
