// The interface of the worker threads, and the messages that they exchange.

export interface WorkerCall {
  /** The name of a handler in js/src/worker.ts. */
  readonly name: string;
  readonly input: unknown;
  readonly transfer?: Transferable[];
  /** The call runs on the least busy of this many workers. */
  readonly threadCount: number;
  /** Overrides that choice. */
  readonly workerIndex?: number;
  readonly signal?: AbortSignal;
  readonly onEvent?: ((event: never) => void) | undefined;
}

export interface WorkerPool {
  readonly coreCount: number;
  /** Returns a path that names the same file after the working directory has changed. */
  readonly toAbsolutePath: (path: string) => string;
  readonly run: <Result>(call: WorkerCall) => Promise<Result>;
  /** Returns the next queued message of `port`, or `undefined`. */
  readonly receiveMessage: (port: MessagePort) => unknown;
  /** Resolves when the workers without pending calls have exited, and so freed their memory. */
  readonly stopIdleWorkers: () => Promise<void>;
}

export interface WorkerCallContext {
  readonly signal: AbortSignal;
  readonly emitEvent: (event: unknown) => void;
  /** The handler adds the buffers of its result that it no longer needs. */
  readonly transfer: ArrayBuffer[];
}

export type WorkerHandler = (input: never, context: WorkerCallContext) => unknown;

export type WorkerRequest = { id: number } & (
  { name: string; input: unknown; emitsEvents: boolean } | { aborts: true }
);

export type WorkerResponse = { id: number } & (
  { event: unknown } | { result: unknown } | { error: unknown }
);
