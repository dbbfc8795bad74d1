// Each open file has its own worker. Terminating it cancels all operations and frees the memory.
import { type Remote, wrap } from "comlink";
import { registerErrorTransfer } from "../worker/errors.ts";
import { FileTable } from "../worker/file-table.ts";
import type { SourceFile } from "../worker/source.ts";
import type { WorkerApi } from "../worker/main.ts";
import type { SampleName } from "../worker/samples/index.ts";
import workerPath from "../worker/main.ts?worker&url";

export interface FileWorker {
  readonly api: Remote<WorkerApi>;
  /** The files that `sendFiles` has sent. */
  readonly files: FileTable;
  /** Rejects if the worker cannot start, or crashes. */
  readonly crashed: Promise<never>;
  readonly stop: () => void;
}

// A worker that starts from a blob URL inherits the page's Content-Security-Policy. One that starts
// from its script's URL does not.
const bootstrapUrl = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL(workerPath, document.baseURI))};`], {
    type: "text/javascript",
  }),
);

const FILES_PER_MESSAGE = 200;

let spareWorker: FileWorker | undefined;

registerErrorTransfer();

function startWorker(): FileWorker {
  const worker = new Worker(bootstrapUrl, { type: "module" });
  const { promise: crashed, reject } = Promise.withResolvers<never>();
  const fileWorker = {
    api: wrap<WorkerApi>(worker),
    files: new FileTable(),
    crashed,
    stop: worker.terminate.bind(worker),
  };
  worker.addEventListener("error", () => {
    reject(new Error("The page's worker stopped. Check your connection, and try again."));
  });
  crashed.catch(() => {
    if (spareWorker === fileWorker) spareWorker = undefined;
  });
  return fileWorker;
}

/** Starts the worker that the next file will use. */
export function startSpareWorker(): void {
  if (!spareWorker) preloadSample("waves");
}

/** Opens `sample` in the spare worker, which compiles the code and loads the schemas that it needs. */
export function preloadSample(sample: SampleName): void {
  void getSpareWorker().api.preloadSample(sample);
}

export function getSpareWorker(): FileWorker {
  return (spareWorker ??= startWorker());
}

export function takeWorker(): FileWorker {
  const worker = spareWorker ?? startWorker();
  spareWorker = undefined;
  return worker;
}

/** Sends the `files` that `worker` lacks, and returns the index of each in its table. */
export async function sendFiles(
  worker: FileWorker,
  files: readonly SourceFile[],
): Promise<number[]> {
  const unsent = files.filter((file) => !worker.files.hasFile(file));
  for (let start = 0; start < unsent.length; start += FILES_PER_MESSAGE) {
    const chunk = unsent.slice(start, start + FILES_PER_MESSAGE);
    worker.files.addFiles(chunk);
    await worker.api.addFiles(chunk);
  }
  return worker.files.getIndexes(files);
}
