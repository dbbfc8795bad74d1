// The worker's side of threads.node.ts.
import type { WorkerHandler, WorkerRequest, WorkerResponse } from "./worker-pool.js";

/** Runs the calls of the parent thread one at a time, which bounds the worker's memory. */
export function serveCalls(handlers: Readonly<Record<string, WorkerHandler>>): void {
  const { parentPort } = process.getBuiltinModule("node:worker_threads");
  const controllers = new Map<number, AbortController>();
  let queue = Promise.resolve();

  function respond(response: WorkerResponse, transfer: ArrayBuffer[] = []): void {
    parentPort?.postMessage(response, transfer);
  }

  async function runCall(request: Extract<WorkerRequest, { name: string }>, signal: AbortSignal) {
    const { id, name, input, emitsEvents } = request;
    const transfer: ArrayBuffer[] = [];
    const emitEvent = (event: unknown): void => {
      if (emitsEvents) respond({ id, event });
    };
    try {
      const result = await handlers[name](input as never, { signal, emitEvent, transfer });
      respond({ id, result }, transfer);
    } catch (error) {
      respond({ id, error });
    } finally {
      controllers.delete(id);
    }
  }

  parentPort?.on("message", (request: WorkerRequest) => {
    if ("aborts" in request) {
      controllers.get(request.id)?.abort();
      return;
    }
    const controller = new AbortController();
    controllers.set(request.id, controller);
    queue = queue.then(() => runCall(request, controller.signal));
  });
}
