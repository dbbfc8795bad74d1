import { useLayoutEffect } from "preact/hooks";
import { signal, type Signal } from "@preact/signals";
import { runTask } from "../../state/task.ts";
import type { OpenSplit } from "./DatasetFrame.tsx";

interface Pass {
  readonly isDone?: true;
  readonly error?: Error;
}

const passes = new WeakMap<OpenSplit["api"], Signal<Pass | undefined>>();

/** Computes the statistics of `split` once. Unlike with `useTask`, that continues in other tabs. */
export function useStatistics({ api }: OpenSplit): Pass & { restart: () => void } {
  const pass = passes.get(api) ?? signal<Pass | undefined>(undefined);
  passes.set(api, pass);
  function startPass() {
    pass.value = {};
    runTask("Computing statistics", (onProgress) => api.computeStatistics(onProgress)).then(
      () => (pass.value = { isDone: true }),
      (error: unknown) => (pass.value = { error: error as Error }),
    );
  }
  useLayoutEffect(() => {
    if (!pass.peek()) startPass();
  }, [api]);
  return { ...pass.value, restart: startPass };
}
