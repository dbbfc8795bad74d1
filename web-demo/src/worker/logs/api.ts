import { escapeText, type LogDirectory, safeFileNames, type SeriesInfo } from "tensorproto";
import { compareSortKeys } from "../../ui/sort-keys.ts";
import { type ErrorData, toErrorData } from "../errors.ts";
import type { Export } from "../exports.ts";
import { createProgressTracker, type OnProgress } from "../progress.ts";
import type { SourceContext } from "../source-api.ts";
import { spoolChunks } from "../spool.ts";
import type { Axis, Chart, Range } from "./chart.ts";
import { type Curve, CurveCache, type CurveOptions } from "./curves.ts";
import { createLogChunks, type LogFormat } from "./exports.ts";
import { createHistogramChart, type HistogramOptions } from "./histogram-charts.ts";
import { readDisplayedValue, type ValueKind, type ValueSelector } from "./logged-values.ts";
import { openLogs } from "./open-logs.ts";
import { type RunColumn, RunTable, type Statistic } from "./run-table.ts";
import { createScalarChart, type ScalarChart, type ScalarOptions } from "./scalar-chart.ts";
import { findNearestPoints, findPointsAtStep, type Position } from "./scalar-points.ts";

export interface TagOverview {
  /** The tag's index in `LogOverview.tags`. */
  readonly index: number;
  readonly name: string;
  readonly kind: SeriesInfo["kind"];
  /** The runs that have the tag, and the number of points in each. */
  readonly runIndexes: Uint32Array;
  readonly pointCounts: Uint32Array;
}

export interface LogOverview {
  /** `hparams` has a line `name=value` for each hyperparameter. */
  readonly runs: readonly { name: string; hparams: string }[];
  /** In name order. A tag that has values of several kinds has an element for each. */
  readonly tags: readonly TagOverview[];
  readonly columns: readonly RunColumn[];
  /** The first of `corruptionCount` errors. */
  readonly corruptions: readonly ErrorData[];
  readonly corruptionCount: number;
}

/** The scalars of one tag in the selected runs. */
export interface CurveRequest {
  readonly tagIndex: number;
  readonly runIndexes: number[];
}

export interface SeriesRequest {
  readonly tagIndex: number;
  readonly runIndex: number;
}

interface Tag extends Pick<SeriesInfo, "tag" | "kind"> {
  readonly pointCountsByRun: Map<number, number>;
}

const MAX_LISTED_CORRUPTIONS = 1000;

/** The runs of a log directory or an event file. Call `load` before any other method. */
export class LogsApi {
  readonly #context: SourceContext;
  #loaded: LoadedLogs | undefined;

  constructor(context: SourceContext) {
    this.#context = context;
  }

  get #logs(): LoadedLogs {
    if (!this.#loaded) throw new Error("LogsApi.load has not finished");
    return this.#loaded;
  }

  async load(onProgress: OnProgress): Promise<LogOverview> {
    if (!this.#loaded) {
      const { logs, root } = await openLogs(
        this.#context,
        createProgressTracker(onProgress).taskOptions,
      );
      this.#loaded = indexLogs(logs, root);
    }
    return createOverview(this.#loaded);
  }

  async getScalarChart(
    request: CurveRequest,
    options: ScalarOptions,
    zoom: Range | undefined,
  ): Promise<ScalarChart> {
    return createScalarChart(await this.#readCurves(request, options), options, zoom);
  }

  async getPointsAtStep(request: CurveRequest, options: ScalarOptions, step: bigint | undefined) {
    return findPointsAtStep(await this.#readCurves(request, options), step, options.showsPreempted);
  }

  async getNearestPoints(
    request: CurveRequest,
    options: CurveOptions,
    axes: { x: Axis; y: Axis },
    cursor: Position,
  ) {
    return findNearestPoints(await this.#readCurves(request, options), axes, cursor);
  }

  getHistogramChart(
    request: SeriesRequest,
    options: HistogramOptions,
    zoom: Range | undefined,
  ): Promise<Chart> {
    return createHistogramChart(this.#findSeries(request), options, zoom);
  }

  getValue(request: SeriesRequest, selector: ValueSelector) {
    const kind = this.#logs.tags[request.tagIndex].kind as ValueKind;
    return readDisplayedValue(this.#findSeries(request), kind, selector);
  }

  /** Returns texts by run index, and then by index in `LogOverview.columns`. */
  async getRunCells(runIndexes: number[], columnIndexes: number[], statistic: Statistic) {
    const rows = new Map<number, Map<number, string>>();
    for (const runIndex of runIndexes) {
      const cells = new Map<number, string>();
      for (const index of columnIndexes) {
        cells.set(index, await this.#logs.table.formatCell(runIndex, index, statistic));
      }
      rows.set(runIndex, cells);
    }
    return rows;
  }

  sortRuns(
    columnIndex: number,
    isDescending: boolean,
    statistic: Statistic,
    onProgress: OnProgress,
  ) {
    const tracker = createProgressTracker(onProgress);
    return this.#logs.table.sortRuns(columnIndex, isDescending, statistic, tracker);
  }

  async exportRuns(
    { format, suffix }: { format: LogFormat; suffix: string },
    { runIndexes, tagIndexes, statistic }: ExportSelection,
    onProgress: OnProgress,
  ): Promise<Export> {
    const { logs, root, tags } = this.#logs;
    const tracker = createProgressTracker(onProgress);
    const selection = {
      runs: runIndexes.map((index) => logs.runs[index]),
      tags: tagIndexes.map((index) => tags[index].tag),
      statistic,
    };
    const content = await spoolChunks(createLogChunks(format, selection, tracker));
    const [name] = safeFileNames([root.replace(/.*\//, "") || "logs"], suffix);
    return { file: new File([content], name), omissions: listCorruptions(logs), renames: [] };
  }

  #readCurves({ tagIndex, runIndexes }: CurveRequest, options: CurveOptions): Promise<Curve[]> {
    const { curves, tags } = this.#logs;
    return curves.readCurves(tags[tagIndex].tag, runIndexes, options);
  }

  #findSeries({ tagIndex, runIndex }: SeriesRequest) {
    const { logs, tags } = this.#logs;
    return { run: logs.runs[runIndex], runIndex, tag: tags[tagIndex].tag };
  }
}

interface ExportSelection {
  readonly runIndexes: number[];
  readonly tagIndexes: number[];
  readonly statistic: Statistic;
}

type LoadedLogs = ReturnType<typeof indexLogs>;

function indexLogs(logs: LogDirectory, root: string) {
  const tagsByName = new Map<string, Tag[]>();
  for (const [runIndex, run] of logs.runs.entries()) {
    for (const { tag, kind, pointCount } of run.series) {
      const kinds = tagsByName.get(tag) ?? [];
      let entry = kinds.find((other) => other.kind === kind);
      if (!entry) {
        entry = { tag, kind, pointCountsByRun: new Map() };
        tagsByName.set(tag, [...kinds, entry]);
      }
      entry.pointCountsByRun.set(runIndex, pointCount);
    }
  }
  const tags = [...tagsByName.values()].flat().sort((a, b) => compareSortKeys(a.tag, b.tag));
  const scalarTags = tags.filter(({ kind }) => kind === "scalar");
  const runsByTag = new Map(scalarTags.map((entry) => [entry.tag, entry.pointCountsByRun]));
  const table = new RunTable(logs.runs, runsByTag);
  return { logs, root, tags, table, curves: new CurveCache(logs.runs) };
}

function createOverview({ logs, root, tags, table }: LoadedLogs): LogOverview {
  return {
    runs: logs.runs.map(({ name, effectiveHparams }) => ({
      name: escapeText(name === "." ? root || name : name),
      hparams: Object.entries(effectiveHparams)
        .map(([key, value]) => `${key}=${String(value)}`)
        .join("\n"),
    })),
    tags: tags.map(({ tag, kind, pointCountsByRun }, index) => ({
      index,
      name: escapeText(tag),
      kind,
      runIndexes: new Uint32Array([...pointCountsByRun.keys()]),
      pointCounts: new Uint32Array([...pointCountsByRun.values()]),
    })),
    columns: table.columns.map(({ role, name }) => ({ role, name: escapeText(name) })),
    corruptions: listCorruptions(logs),
    corruptionCount: logs.corruptions.length,
  };
}

function listCorruptions({ corruptions }: LogDirectory): ErrorData[] {
  return corruptions.slice(0, MAX_LISTED_CORRUPTIONS).map(({ error }) => toErrorData(error));
}
