import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface AsyncResult<T> {
  /** The latest result. It is retained while the next request is pending. */
  readonly value?: T;
  readonly error?: Error;
}

/**
 * Calls `sendRequest` whenever `inputs` change. At most one request is in flight and only the newest
 * is queued, so scrolling and typing cause no backlog.
 */
export function useRemote<T>(
  sendRequest: () => Promise<T>,
  inputs: readonly unknown[],
): AsyncResult<T> {
  const [result, setResult] = useState<AsyncResult<T>>({});
  const queue = useRef<{ isBusy: boolean; next?: () => Promise<T> }>({ isBusy: false }).current;

  async function drainQueue() {
    queue.isBusy = true;
    for (let request = queue.next; request; request = queue.next) {
      queue.next = undefined;
      try {
        setResult({ value: await request() });
      } catch (error) {
        setResult({ error: error as Error });
      }
    }
    queue.isBusy = false;
  }

  useLayoutEffect(() => {
    queue.next = sendRequest;
    if (!queue.isBusy) void drainQueue();
    return () => {
      queue.next = undefined;
    };
  }, inputs);
  return result;
}
