// The downloads of the selected runs.
import {
  createRunTable,
  type LogRun,
  logTableToCsv,
  type RunMetric,
  readValueFiles,
  runScalarsToParquet,
  scalarsToCsv,
} from "tensorproto";
import type { ProgressTracker } from "../progress.ts";

export type LogFormat = "scalarsCsv" | "scalarsParquet" | "runTable" | "valueFiles";

export interface LogSelection {
  readonly runs: readonly LogRun[];
  /** The scalar tags, or for `"valueFiles"` the tags of the other kinds. */
  readonly tags: readonly string[];
  readonly statistic: RunMetric["statistic"];
}

export async function* createLogChunks(
  format: LogFormat,
  selection: LogSelection,
  tracker: ProgressTracker,
): AsyncGenerator<Uint8Array> {
  for await (const chunk of await encodeSelection(format, selection, tracker)) {
    yield chunk;
    await tracker.checkCanceled();
  }
}

async function encodeSelection(
  format: LogFormat,
  { runs, tags, statistic }: LogSelection,
  tracker: ProgressTracker,
): Promise<AsyncIterable<Uint8Array>> {
  switch (format) {
    case "scalarsCsv":
      return scalarsToCsv(listScalarRows(runs, tags, tracker));
    case "scalarsParquet":
      return runScalarsToParquet(runs, { tags });
    case "runTable":
      return logTableToCsv(
        await createRunTable(runs, { metrics: tags.map((tag) => ({ tag, statistic })) }),
      );
    case "valueFiles": {
      const { makeZip } = await import("client-zip");
      return readChunks(makeZip(listZipEntries(runs, tags)));
    }
  }
}

function* listScalarRows(
  runs: readonly LogRun[],
  tags: readonly string[],
  tracker: ProgressTracker,
) {
  const hasRunNames = runs.some(({ name }) => name !== ".");
  for (const [index, run] of runs.entries()) {
    tracker.taskOptions.onProgress({ bytesRead: index, totalBytes: runs.length });
    for (const scalar of run.listScalars({ tags })) {
      yield hasRunNames ? Object.assign(scalar, { run: run.name }) : scalar;
    }
  }
}

async function* listZipEntries(runs: readonly LogRun[], tags: readonly string[]) {
  for await (const [name, chunks] of readValueFiles(runs, { tags })) {
    yield { name, input: new Blob((await Array.fromAsync(chunks)) as BlobPart[]) };
  }
}

/** Safari cannot iterate over a stream. */
async function* readChunks(stream: ReadableStream<Uint8Array>) {
  const reader = stream.getReader();
  for (let item = await reader.read(); !item.done; item = await reader.read()) yield item.value;
}
