// Long-running operations, which the page displays with a progress bar and a Cancel button.
import { type Signal, signal } from "@preact/signals";
import { proxy } from "comlink";
import type { OnProgress } from "../worker/progress.ts";

export interface Task {
  readonly label: string;
  /** The progress from 0 to 1, or `undefined` if it is indeterminate. */
  readonly fraction: Signal<number | undefined>;
  readonly cancel: () => void;
}

export const tasks = signal<readonly Task[]>([]);

export class CanceledError extends Error {
  constructor() {
    super("Canceled.");
  }
}

/** Runs `operation` until it settles, or until the user or the caller aborts `controller`. */
export async function runTask<T>(
  label: string,
  operation: (onProgress: OnProgress) => Promise<T>,
  controller = new AbortController(),
): Promise<T> {
  const { promise: canceled, reject } = Promise.withResolvers<never>();
  controller.signal.addEventListener("abort", () => {
    reject(new CanceledError());
  });
  const task: Task = {
    label,
    fraction: signal(undefined),
    cancel: controller.abort.bind(controller),
  };
  const onProgress = (fraction: number | undefined) => {
    task.fraction.value = fraction;
    return Promise.resolve(!controller.signal.aborted);
  };
  tasks.value = [...tasks.peek(), task];
  try {
    return await Promise.race([canceled, operation(proxy(onProgress))]);
  } finally {
    tasks.value = tasks.peek().filter((other) => other !== task);
  }
}

export function cancelTasks(): void {
  for (const task of tasks.peek()) task.cancel();
}

export async function waitUntilTasksEnd(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<undefined>();
  const unsubscribe = tasks.subscribe(({ length }) => {
    if (length === 0) resolve(undefined);
  });
  await promise.finally(unsubscribe);
}
