import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { runTask } from "../state/task.ts";
import type { OnProgress } from "../worker/progress.ts";
import type { AsyncResult } from "./use-remote.ts";

/** Runs a cancelable `operation` whenever `inputs` change. A result of earlier inputs is never returned. */
export function useTask<T>(
  label: string,
  operation: (onProgress: OnProgress) => Promise<T>,
  inputs: readonly unknown[],
): AsyncResult<T> & { retry: () => void } {
  const [attempt, setAttempt] = useState(0);
  const controller = useMemo(() => new AbortController(), [...inputs, attempt]);
  const [latest, setLatest] = useState<{ controller: AbortController; result: AsyncResult<T> }>();
  useLayoutEffect(() => {
    let isCurrent = true;
    void runTask(label, operation, controller)
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ error: error as Error }),
      )
      .then((result) => {
        if (isCurrent) setLatest({ controller, result });
      });
    return () => {
      isCurrent = false;
      controller.abort();
    };
  }, [controller]);
  const retry = () => {
    setAttempt(attempt + 1);
  };
  return { ...(latest?.controller === controller && latest.result), retry };
}
