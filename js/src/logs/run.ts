// The public functions of a run.
import { requireString, throwArgumentError, throwOptionError } from "../base/arguments.js";
import { copyError } from "../base/error-context.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { GraphDef, MetaGraphDef } from "../generated/messages.js";
import { createReadError } from "../io/stored-file.js";
import { readStoredValue } from "../summary/value-reader.js";
import type { Tensor } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { runCall } from "../wasm/instance.js";
import { formatSuggestion } from "../wasm/transfer.js";
import type { RangeReader } from "./event-file.js";
import { getScalar, type IndexedSeries, type RunIndex } from "./run-index.js";
import { omitPreempted } from "./series.js";
import type {
  ListScalarsOptions,
  LoggedGraph,
  LogRun,
  PrCurve,
  RunScalar,
  RunValue,
  ScalarSeries,
  SeriesInfo,
  SeriesOptions,
} from "./types.js";

/** By plugin name. The other graph plugins log a RunMetadata. */
const GRAPH_FORMATS: Partial<Record<string, LoggedGraph["format"]>> = {
  graphs: "GraphDef",
  graph_meta_graph: "MetaGraphDef",
  graph_keras_model: "keras",
};

type RunProperties = Pick<LogRun, "files" | "hparams" | "effectiveHparams" | "tags" | "series">;

export function getRunProperties(index: RunIndex, parent: LogRun | undefined): RunProperties {
  const { files, seriesByTag } = index;
  const hparams = Object.fromEntries(index.hparams);
  const series: SeriesInfo[] = [];
  for (const tagSeries of seriesByTag.values()) {
    for (const { tag, kind, plugin, pointCount } of tagSeries) {
      series.push({ tag, kind, plugin, pointCount });
    }
  }
  return {
    files: files.map(({ path }) => path),
    hparams,
    effectiveHparams: index.hparams.size === 0 && parent ? parent.effectiveHparams : hparams,
    tags: [...seriesByTag.keys()],
    series,
  };
}

/** `getIndex` returns another index after a file of the run was rewritten. */
export function createRunMethods(
  name: string,
  getIndex: () => RunIndex,
  limits: Limits,
): Omit<LogRun, keyof RunProperties> {
  function findSeries(tag: string, kind: SeriesInfo["kind"] | undefined): IndexedSeries {
    const { seriesByTag } = getIndex();
    const tagSeries = seriesByTag.get(requireString(tag, "a tag"));
    const series = tagSeries?.find((other) => kind == null || other.kind === kind);
    if (series) return series;
    const subject = `run ${formatName(name)}`;
    if (!tagSeries) {
      const suggestion = runCall(undefined, () => formatSuggestion(tag, seriesByTag.keys()));
      const reason = `${subject} has no tag ${formatName(tag)}${suggestion}`;
      throw new TensorProtoError("INVALID_ARGUMENT", reason);
    }
    const details = { expected: String(kind), actual: tagSeries[0].kind };
    const reason = `${subject}: tag ${formatName(tag)} has the kind ${details.actual}; expected ${details.expected}`;
    throw new TensorProtoError("WRONG_TYPE", reason, details);
  }

  function gatherSeries(tag: string, options: SeriesOptions | undefined): ScalarSeries {
    const points = getIndex().gatherPoints(findSeries(tag, options?.kind));
    return options?.skipPreempted ? omitPreempted(points) : points;
  }

  /** `selectIndices` returns ascending indices of the points to read. */
  async function* readSelected(
    series: IndexedSeries,
    selectIndices: (points: ScalarSeries) => Iterable<number>,
  ): AsyncGenerator<RunValue> {
    const index = getIndex();
    const points = index.gatherPoints(series);
    const locations = series.kind === "scalar" ? undefined : index.getLocations(series);
    let reader: RangeReader | undefined;
    try {
      for (const i of selectIndices(points)) {
        const point = getScalar(series.tag, points, i);
        if (!locations) {
          yield point;
          continue;
        }
        const { file, offset, size } = locations[i];
        if (reader?.file !== file) {
          await reader?.close?.();
          reader = file.openRangeReader(limits);
        }
        let value;
        try {
          value = decodeValue(await reader.read(offset, size), series, point, index, limits);
          if (!value) throw createReadError(file.path, "the file changed after it was opened");
        } catch (error) {
          if (!(error instanceof TensorProtoError)) throw error;
          throw copyError(error, { file: file.path || undefined, offset });
        }
        yield value;
      }
    } finally {
      await reader?.close?.();
    }
  }

  async function readValue(tag: string, step?: number | bigint): Promise<RunValue> {
    if (step !== undefined && typeof step !== "bigint" && !Number.isInteger(step)) {
      throwArgumentError("an integer step", step);
    }
    const [value] = await Array.fromAsync(
      readSelected(findSeries(tag, undefined), ({ steps }) => {
        const index = step === undefined ? steps.length - 1 : steps.lastIndexOf(BigInt(step));
        if (index >= 0) return [index];
        const reason = `run ${formatName(name)}: tag ${formatName(tag)} has no value at step ${String(step)}`;
        throw new TensorProtoError("INVALID_ARGUMENT", reason);
      }),
    );
    return value;
  }

  async function readGraph(): Promise<GraphDef | undefined> {
    const allSeries = [...getIndex().seriesByTag.values()].flat();
    const findGraph = (format: LoggedGraph["format"]) =>
      allSeries.find(({ kind, plugin }) => kind === "graph" && GRAPH_FORMATS[plugin] === format);
    const series = findGraph("GraphDef") ?? findGraph("MetaGraphDef");
    if (!series) return undefined;
    const { format, bytes } = (await readValue(series.tag)) as LoggedGraph;
    if (format === "GraphDef") return GraphDef.decode(bytes, limits);
    return MetaGraphDef.decode(bytes, limits).graphDef;
  }

  function* listScalars(options: ListScalarsOptions | undefined): Generator<RunScalar> {
    const { tags, skipPreempted, afterRevision } = checkOptions(options) ?? {};
    const index = getIndex();
    const tagSeries = [...(toTagSet(tags) ?? index.seriesByTag.keys())].flatMap(
      (tag) => index.seriesByTag.get(tag) ?? [],
    );
    const selected = tagSeries.filter(({ kind }) => kind === "scalar");
    for (const scalar of index.listScalars(selected, afterRevision ?? -1)) {
      if (!skipPreempted || !scalar.preempted) yield scalar;
    }
  }

  return {
    name,
    readScalarSeries: (tag, options) =>
      Promise.try(() => gatherSeries(tag, { ...checkOptions(options), kind: "scalar" })),
    readSteps: (tag, options) =>
      Promise.try(() => {
        const { steps, wallTimes, preempted } = gatherSeries(tag, checkOptions(options));
        return { steps, wallTimes, preempted };
      }),
    async *readValues(tag, options) {
      const { kind, skipPreempted, indices } = checkOptions(options) ?? {};
      const series = findSeries(tag, kind);
      const selected = indices == null ? undefined : sortIndices(indices, series.pointCount);
      yield* readSelected(series, ({ preempted }) =>
        (selected ?? preempted.keys()).filter((i) => !skipPreempted || preempted[i] === 0),
      );
    },
    readValue,
    readGraph,
    listScalars,
  };
}

/** Validates the option `tags`. */
export function toTagSet(tags: readonly string[] | undefined): Set<string> | undefined {
  if (tags == null) return undefined;
  if (!Array.isArray(tags)) throwOptionError("tags must be an array of strings", tags);
  return new Set(tags);
}

/** Validates the option `indices`, and returns them in file order without duplicates. */
function sortIndices(indices: readonly number[], pointCount: number): IteratorObject<number> {
  const isValid = (index: number) => Number.isInteger(index) && index >= 0 && index < pointCount;
  if (!Array.isArray(indices) || !Array.from(indices, isValid).every(Boolean)) {
    throwOptionError(`indices must be an array of integers from 0 to ${pointCount - 1}`, indices);
  }
  return [...new Set<number>(indices)].sort((a, b) => a - b).values();
}

function decodeValue(
  bytes: Uint8Array,
  { kind, plugin }: IndexedSeries,
  { tag, step, wallTime, preempted }: RunScalar,
  { tags }: RunIndex,
  limits: Limits,
): RunValue | undefined {
  const point = { tag, step, wallTime, preempted };
  if (kind === "graph") {
    return { ...point, kind, format: GRAPH_FORMATS[plugin] ?? "RunMetadata", bytes };
  }
  const value = readStoredValue(bytes, tags, point, limits);
  if (kind === "prCurve" && value?.kind === "tensor") {
    return { ...point, ...createPrCurve(value.tensor) };
  }
  return value && { ...value, ...point };
}

/** The tensor has a column for each threshold. The thresholds are spaced evenly from 0 to 1. */
function createPrCurve({ shape: [, length], data }: Tensor): PrCurve {
  const numbers = data as Float32Array;
  const getRow = (row: number) =>
    Array.from(numbers.subarray(row * length, (row + 1) * length), Number);
  return {
    kind: "prCurve",
    thresholds: Array.from({ length }, (_, index) => index / Math.max(1, length - 1)),
    truePositives: getRow(0),
    falsePositives: getRow(1),
    trueNegatives: getRow(2),
    falseNegatives: getRow(3),
    precision: getRow(4),
    recall: getRow(5),
  };
}
