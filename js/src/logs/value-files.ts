// The logged values other than scalars, as files.
import { encodeText } from "../base/utf8.js";
import { toCsv } from "../interchange/csv.js";
import { createNameAssigner, safeFileNames } from "../interchange/names.js";
import type { NamedChunks } from "../io/write-files.js";
import { checkOptions } from "../wasm/check-options.js";
import { resolveRuns } from "./resolve-runs.js";
import { toTagSet } from "./run.js";
import { createKeyColumns, type LogCell, logTableToCsv } from "./table.js";
import type { LoggedGraph, LogRun, PreemptedOptions, RunValue, SeriesInfo } from "./types.js";

const GRAPH_EXTENSIONS: Record<LoggedGraph["format"], string> = {
  GraphDef: ".graph.pb",
  MetaGraphDef: ".meta",
  RunMetadata: ".run_metadata.pb",
  keras: ".keras.json",
};
const INDEX_NAME = "index.csv";
const INDEX_COLUMNS = ["file", "run", "tag", "kind", "step", "wall_time", "preempted"];
/** File names then sort by step. */
const STEP_DIGITS = 8;

export interface ValueFileOptions extends PreemptedOptions {
  /** The tags to include. The default is all. */
  tags?: readonly string[] | undefined;
}

/** An extension and the content. */
type ValueFile = readonly [string, NamedChunks[1]];

function hasValueFiles({ kind }: SeriesInfo): boolean {
  return kind !== "scalar" && kind !== "tensor";
}

/**
 * Yields a file `run/tag/step.extension` for each image, audio clip, text, histogram,
 * precision-recall curve and graph, and then `index.csv`, which lists them. It is for `writeFiles`.
 */
export async function* readValueFiles(
  inputRuns: readonly LogRun[],
  options?: ValueFileOptions,
): AsyncGenerator<NamedChunks> {
  const { tags, skipPreempted } = checkOptions(options) ?? {};
  const runs = resolveRuns(inputRuns);
  const tagSet = toTagSet(tags);
  // The first name reserves that of the index.
  const [, ...runDirectories] = safeFileNames([INDEX_NAME, ...runs.map(({ name }) => name)]);
  const hasRunDirectories = runs.some(({ name }) => name !== ".");
  const rows: LogCell[][] = [];
  for (const [runIndex, run] of runs.entries()) {
    const prefix = hasRunDirectories ? `${runDirectories[runIndex]}/` : "";
    const series = run.series.filter(hasValueFiles);
    const [, ...tagDirectories] = safeFileNames([INDEX_NAME, ...series.map(({ tag }) => tag)]);
    for (const [seriesIndex, { tag, kind }] of series.entries()) {
      if (tagSet && !tagSet.has(tag)) continue;
      const assignName = createNameAssigner();
      for await (const value of run.readValues(tag, { kind, skipPreempted })) {
        const { step, wallTime, preempted } = value;
        const digits = step < 0 ? `_${String(step)}` : String(step).padStart(STEP_DIGITS, "0");
        const stem = assignName(preempted ? `${digits}-preempted` : digits);
        const files = await createValueFiles(value);
        for (const [index, [extension, chunks]] of files.entries()) {
          const suffix = files.length > 1 ? `-${index}` : "";
          const path = `${prefix}${tagDirectories[seriesIndex]}/${stem}${suffix}${extension}`;
          rows.push([path, run.name, tag, kind, step, wallTime, preempted]);
          yield [path, chunks];
        }
      }
    }
  }
  yield [INDEX_NAME, logTableToCsv({ columns: createKeyColumns(...INDEX_COLUMNS), rows })];
}

async function createValueFiles(value: RunValue): Promise<ValueFile[]> {
  switch (value.kind) {
    case "image": {
      const { imageDimensionsFromData } = await import("image-dimensions");
      return value.images.map((bytes) => {
        const type = imageDimensionsFromData(bytes)?.type ?? "bin";
        return [type === "jpeg" ? ".jpg" : `.${type}`, [bytes]];
      });
    }
    case "audio":
      return value.clips.map((bytes) => [".wav", [bytes]]);
    case "graph":
      return [[GRAPH_EXTENSIONS[value.format], [value.bytes]]];
    case "text":
      // TensorBoard shows a matrix of strings as a table.
      if (value.shape.length < 2) return value.text.map((text) => [".txt", [encodeText(text)]]);
      return [[".csv", toCsv({ dtype: "string", shape: value.shape, data: value.text })]];
    case "histogram": {
      const rows = value.buckets.map(({ left, right, count }) => [left, right, count]);
      return [createCsvFile(["left", "right", "count"], rows)];
    }
    case "prCurve": {
      const { truePositives, falsePositives, trueNegatives, falseNegatives } = value;
      const counts = [truePositives, falsePositives, trueNegatives, falseNegatives];
      const columns = [value.thresholds, value.precision, value.recall, ...counts];
      const rows = value.thresholds.map((_, index) => columns.map((column) => column[index]));
      return [createCsvFile(["threshold", "precision", "recall", "tp", "fp", "tn", "fn"], rows)];
    }
    default:
      return [];
  }
}

function createCsvFile(names: string[], rows: LogCell[][]): ValueFile {
  return [".csv", logTableToCsv({ columns: createKeyColumns(...names), rows })];
}
