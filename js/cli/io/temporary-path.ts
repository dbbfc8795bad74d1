// Temporary files and directories, which are removed before the process exits.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { hideProgress } from "./stderr.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Aborts the signal of `operation` when the process is told to end, and then ends the process. */
export async function runInterruptibly<T>(
  operation: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const removeHandlers = (): void => {
    for (const name of SIGNALS) process.off(name, handleSignal);
  };
  const handleSignal = (name: NodeJS.Signals): void => {
    controller.abort();
    removeHandlers();
    hideProgress();
    // Termination by the signal, unlike an exit code, also stops the calling shell script.
    process.kill(process.pid, name);
  };
  for (const name of SIGNALS) process.on(name, handleSignal);
  try {
    return await operation(controller.signal);
  } finally {
    removeHandlers();
  }
}

/**
 * Calls `operation` with an unused path in `directory`, and removes that path when `operation` ends
 * or a signal arrives. `operation` must create it synchronously, so that removal cannot precede it.
 */
export function runWithTemporaryPath(
  directory: string,
  operation: (temporaryPath: string) => Promise<void>,
): Promise<void> {
  // Loading `crypto` takes 3 ms. The name need not be secret, since the path is created exclusively.
  const name = `.tensorproto-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  const temporaryPath = join(directory, name);
  const cleanUp = (): void => {
    rmSync(temporaryPath, { recursive: true, force: true });
  };
  return runInterruptibly((signal) => {
    signal.addEventListener("abort", cleanUp);
    return operation(temporaryPath).finally(cleanUp);
  });
}
